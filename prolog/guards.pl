:- module(pyilp_guards,
          [ install_guards/0,
            unlimited/1                 % :Goal
          ]).

/** <module> Keeping a knowledge base from harming the process that it runs in

These guard against mistakes. Against malice there is the sandbox.
*/

:- meta_predicate unlimited(0).

%!  install_guards is det.
%
%   In the calling thread and those that it creates, output goes to standard error, where it cannot corrupt a
%   result; input is empty; and a goal that would end or suspend Python throws pyilp_halt(Name) instead.

install_guards :-
    set_prolog_flag(debug_on_error, false),
    stream_property(Errors, alias(user_error)),
    set_stream(Errors, alias(user_output)),
    set_output(Errors),
    open_string("", Nothing),
    set_stream(Nothing, alias(user_input)),
    set_input(Nothing),
    create_prolog_flag(pyilp_serving, true, []),
    forall(ending(Module:Head, Name),
           '$wrap_predicate'(Module:Head, pyilp, _, Wrapped, pyilp_guards:unless_serving(Name, Wrapped))),
    '$wrap_predicate'(system:'$undefined_procedure'(_, _, _, _), pyilp, _, Load, pyilp_guards:unlimited(Load)).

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

%!  unlimited(:Goal) is semidet.
%
%   A limit or an interrupt that strikes while a library is loaded leaves that library, or the autoloader
%   itself, broken for good. So both wait for Goal, which does not count towards the limit.

unlimited(Goal) :-
    sig_atomic(setup_call_cleanup(suspend_limit(Left), once(Goal), resume_limit(Left))).

suspend_limit(Left) :-
    '$inference_limit'(1 000 000, Deadline),
    set_deadline(0x7fffffffffffffff),
    statistics(inferences, Now),
    Left is Deadline-Now.

resume_limit(Left) :-
    statistics(inferences, Now),
    Deadline is min(Now+Left+10, 0x7fffffffffffffff),
    set_deadline(Deadline).

set_deadline(Inferences) :-
    \+ '$inference_limit_false'(Inferences).
