:- use_module(library(plunit)).
:- use_module('../store').
:- use_module('../survey').

:- begin_tests(survey).

store(Clauses, Module) :-
    gensym(survey_test_, Module),
    create_store(Module, 100000, false, _),
    forall(member(Clause, Clauses), add_clause(Module, Clause)).

nature_of(Clauses, Indicator, Nature) :-
    store(Clauses, Module),
    natures(Module, [Indicator], [Nature]).

test(facts_run_no_rule, Rows == [[1], [2]]) :-
    store([p(1), (p(_) :- throw(ran)), p(2), p(3)], Module),
    facts(Module, p/1, 2, Rows).

test(derived_facts_are_distinct, Rows == [[a], [b]]) :-
    store([e(b, 1), e(a, 1), e(a, 2), (p(X) :- e(X, _))], Module),
    derived_facts(Module, p/1, 10, Rows).

test(no_derived_facts, [forall(member(Body, [true, p(X), X > 1])), Rows == []]) :-
    store([(p(X) :- Body)], Module),
    derived_facts(Module, p/1, 10, Rows).

test(predicates_count_clauses, Found == [predicate(p, 1, 2, 1)]) :-
    store([p(1), p(2), (p(X) :- atom(X))], Module),
    predicates(Module, Found).

test(answers_survive_an_error, Answers == [[1], []]) :-
    store([p(a, 1), (p(_, _) :- throw(oops))], Module),
    answers(Module, 100 000, 5, [a, b], Key, Value, p(Key, Value), Answers).

test(call_graph_sees_into_negation) :-
    store([(p(X) :- \+ q(X)), q(1)], Module),
    call_graph(Module, Calls),
    memberchk(p/1-q/1, Calls).

test(natures, [forall(nature_case(Clauses, Expected)), Nature == Expected]) :-
    nature_of(Clauses, p/2, Nature).

nature_case([p(a, b)], relation).
nature_case([q(a, b), (p(X, Y) :- q(X, Y) ; q(Y, X))], relation).
nature_case([q(a), (p(X, _) :- q(X))], other).
nature_case([p(a, b), (p(X, Y) :- p(Y, X))], other).
nature_case([p(X, X)], equality).
nature_case([(p(X, Y) :- X == Y)], equality).
nature_case([(p(X, Y) :- Y =< X)], >=).
nature_case([(p(X, Y) :- number(X), X < Y), (p([_, _], _) :- throw(lazy))], <).
nature_case([(p(X, Y) :- float(X), float(Y), X >= Y)], 'like >=').
nature_case([(p(X, Y) :- X >= Y+1)], other).

test(other_values, Values == [found(1, [c])]) :-
    store([p(a), p(c), p(c)], Module),
    other_values(Module, [X-p(X)], [b, a], Values).

:- end_tests(survey).
