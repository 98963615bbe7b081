:- module(pyilp_guards,
          [ install_guards/0
          ]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(compat, [autoload_without_limit/0]).

/** <module> Keeping a knowledge base from harming the process that it runs in

These guard against mistakes. Against malice there is the sandbox.
*/

%!  install_guards is det.
%
%   In the calling thread and those that it creates, output goes to standard error, where it cannot corrupt a
%   result; input is empty; and a goal that would end or suspend Python throws pyilp_halt(Name) instead.

install_guards :-
    set_prolog_flag(debug_on_error, false),
    % To read a quasi quotation is to run its parser.
    set_prolog_flag(quasi_quotations, false),
    stream_property(Errors, alias(user_error)),
    set_stream(Errors, alias(user_output)),
    set_output(Errors),
    open_string("", Nothing),
    set_stream(Nothing, alias(user_input)),
    set_input(Nothing),
    create_prolog_flag(pyilp_serving, true, []),
    forall(ending(Module:Head, Name),
           wrap_predicate(Module:Head, pyilp, Wrapped, pyilp_guards:unless_serving(Name, Wrapped))),
    autoload_without_limit.

ending(system:halt(_), halt).
ending(system:abort, abort).
ending(system:break, break).
ending(system:thread_exit(_), thread_exit).

:- public unless_serving/2.

unless_serving(Name, Goal) :-
    (   \+ current_prolog_flag(pyilp_serving, true)
    ->  call(Goal)
    ;   Name == abort, \+ nb_current(pyilp_ticket, _)
    ->  % This is how concurrent/3, which a rule may use, calls off its workers. It is no fault of an example.
        throw(pyilp_interrupt)
    ;   throw(pyilp_halt(Name))
    ).
