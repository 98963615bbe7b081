:- use_module(library(plunit)).
:- use_module('../errors').

:- begin_tests(errors).

forever :- forever.

test(refusal_has_no_place, throws(pyilp_refusal('no 1', '', 0))) :-
    refuse("no ~d", [1]).

test(error_gets_a_place, throws(pyilp_refusal(no, 'a.pl', 3))) :-
    at_location('a.pl', 3, refuse("no", [])).

test(innermost_place_wins, throws(pyilp_refusal(no, 'inner.pl', 1))) :-
    at_location('outer.pl', 3, at_location('inner.pl', 1, refuse("no", []))).

test(limit_keeps_first_answer, all(X == [a])) :-
    within_limit(1000, ( X = a ; X = b )).

test(limit_stops_a_loop) :-
    catch(within_limit(1000, forever), pyilp_refusal(Message, _, _), true),
    once(sub_atom(Message, _, _, _, '1,000 inferences')).

test(any_ball_has_a_text, Text == 'it threw oops(\'A\')') :-
    error_text(oops('A'), Text).

:- end_tests(errors).
