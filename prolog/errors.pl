:- module(pyilp_errors,
          [ refuse/2,                   % +Format, +Arguments
            error_text/2,               % +Error, -Text
            is_fatal/1,                 % +Ball
            at_location/3,              % +File, +Line, :Goal
            within_limit/2              % +Limit, :Goal
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(formats, [is_inert_format/1]).

/** <module> Errors as one line for the user
*/

:- meta_predicate
    at_location(+, +, 0),
    within_limit(+, 0).

%!  refuse(+Format, +Arguments) is det.
%
%   Raise an error whose message is meant for the user.

refuse(Format, Arguments) :-
    format(atom(Message), Format, Arguments),
    throw(pyilp_refusal(Message, '', 0)).

%!  is_fatal(+Ball) is semidet.
%
%   This ends the request. It is no fault of one example.

is_fatal(pyilp_interrupt).
is_fatal(pyilp_forbidden(_)).

%!  at_location(+File, +Line, :Goal) is nondet.
%
%   Call Goal. An error that has no place yet is put at File and Line.

at_location(File, Line, Goal) :-
    catch(Goal, Error, relocate(Error, File, Line)).

relocate(Error, _, _) :-
    (   Error == pyilp_interrupt
    ;   Error == inference_limit_exceeded
    ;   Error = pyilp_refusal(_, File, _), File \== ''
    ),
    !,
    throw(Error).
relocate(Error, File, Line) :-
    error_text(Error, Message),
    throw(pyilp_refusal(Message, File, Line)).

%!  within_limit(+Limit:integer, :Goal) is semidet.
%
%   As once/1, but raise an error when Goal takes more than Limit inferences.

within_limit(Limit, Goal) :-
    call_with_inference_limit(once(Goal), Limit, Result),
    (   Result == inference_limit_exceeded
    ->  refuse("it took more than ~D inferences, so it may loop. If it is only slow, raise --inference-limit",
               [Limit])
    ;   true
    ).

%!  error_text(+Error, -Text:atom) is det.
%
%   Text says in one line what went wrong.

error_text(pyilp_refusal(Text, _, _), Text) :- !.
error_text(pyilp_forbidden(Text), Text) :- !.
error_text(pyilp_halt(Name), Text) :-
    !,
    format(atom(Text), "it calls ~w, which would stop the whole program", [Name]).
error_text(error(Formal, Context), Text) :-
    nonvar(Formal),
    known_error(Formal, Context, Format, Arguments),
    !,
    format(atom(Text), Format, Arguments).
error_text(error(Formal, Context), Text) :-
    standard_error(Formal, Context, Error),
    catch(phrase(prolog:translate_message(Error), Lines), _, fail),
    forall(member(Line, Lines), is_inert_line(Line)),
    !,
    with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
    normalize_space(atom(Text), Printed).
error_text(Ball, Text) :-
    format(atom(Text), "it threw ~W", [Ball, [quoted(true), max_depth(10)]]).

%   A rule can throw any term, and a message can hold a goal. So Prolog explains only the standard errors.

standard_error(Formal, Context, error(Formal, Place)) :-
    callable(Formal),
    functor(Formal, Name, _),
    memberchk(Name, [ instantiation_error, uninstantiation_error, type_error, domain_error, existence_error,
                      permission_error, representation_error, evaluation_error, syntax_error
                    ]),
    (   subsumes_term(context(_:_/_, _), Context), arg(2, Context, Comment), \+ compound(Comment)
    ->  Place = Context
    ;   true
    ).

is_inert_line(Line) :-
    nonvar(Line),
    (   ( Line = Format-_ ; Line = ansi(_, Format, _) ) -> is_inert_format(Format) ; is_inert_format(Line) ).

known_error(resource_error(_), _,
            "it overflowed the stack, so it may loop. Mend the rule, or table its predicate. \c
             If it is only deep, raise --inference-limit", []).
known_error(type_error(acyclic_term, _), _,
            "it gives a term that contains itself. Mend the rule that builds it", []).
known_error(existence_error(procedure, Qualified), _,
            "it calls ~q, which is not defined. Define it, or load its file with --with", [Indicator]) :-
    strip_module(Qualified, _, Indicator).
known_error(permission_error(modify, static_procedure, Qualified), _,
            "~q is built into Prolog and cannot be redefined. ~w", [Indicator, Advice]) :-
    strip_module(Qualified, _, Indicator),
    (   Indicator == (',')/2
    ->  Advice = 'A clause seems to end with a comma instead of a full stop'
    ;   Advice = 'Give the predicate another name'
    ).
known_error(format(Cause), _, "format/2: ~w", [Cause]).
