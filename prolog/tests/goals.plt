:- use_module(library(plunit)).
:- use_module('../store').
:- use_module('../goals').

:- begin_tests(goals).

:- create_store(goals_test, 10000, false, _).

called(Body, Indicators) :-
    setof(Indicator, Body^body_call(goals_test, Body, Indicator), Indicators).

test(through_control, Called == [a/0, b/1, c/0, d/0]) :-
    called((a -> \+ b(_) ; once(c), d), Called).

test(through_closures, Called == [p/2, q/3]) :-
    called((maplist(p, _, _), call(q(1), _, _)), Called).

test(through_lambdas_and_setof, Called == [p/2, q/1]) :-
    called((setof(X, Y^p(X, Y), L), maplist([Z]>>q(Z), L)), Called).

test(data_is_no_call, Called == [p/1]) :-
    called(findall(q(X), p(r(X)), _), Called).

test(a_variable_is_unknown, Called == [unknown]) :-
    called(call(_, 1), Called).

renamed(p(X), 0, q(X)) :- !.
renamed(Goal, _, Goal).

test(only_calls_are_mapped, New == (q(1), \+ q(2), r(p(3)))) :-
    map_calls(goals_test, renamed, (p(1), \+ p(2), r(p(3))), New).

:- end_tests(goals).
