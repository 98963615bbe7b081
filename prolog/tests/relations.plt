:- use_module(library(plunit)).
:- use_module(library(lists), [member/2]).
:- use_module('../store').
:- use_module('../relations').

:- begin_tests(relations).

:- create_store(relations_test, 10000, false, _).

listed(Inputs, Input, Outputs, Goal, Lines) :-
    list_relation(relations_test, 10000, 3, Inputs, Input, Outputs, Goal, bulk(Text, done)),
    split_string(Text, "\n", "", Lines).

test(a_line_for_the_input_and_each_output, Lines == ["1", "x", "1", "2.5", "3", "'a\\nb'", ""]) :-
    listed(inputs([x, 2.5], [], ['a\nb']), List, [X], lists:member(X, List), Lines).

test(unbound_output, throws(_)) :-
    listed(inputs(a), _, [_], true, _).

test(too_many_answers, throws(_)) :-
    listed(inputs(1), Low, [X], between(Low, 4, X), _).

test(endless_answers, throws(_)) :-
    listed(inputs(1), Low, [X], between(Low, inf, X), _).

:- end_tests(relations).
