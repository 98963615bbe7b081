:- use_module(library(plunit)).
:- use_module('../store').

:- begin_tests(store).

store(Clauses, Module) :-
    gensym(store_test_, Module),
    create_store(Module, 10000, false, _),
    forall(member(Clause, Clauses), add_clause(Module, Clause)).

test(stores_share_nothing, Found == [1]) :-
    store([p(1)], First),
    store([p(2), q], _),
    findall(X, First:p(X), Found),
    undefined(First, [p/1, q/0, append/3], [q/0]).

test(a_definition_wins_over_an_import, Found == [mine]) :-
    store([], Module),
    Module:use_module(library(lists), [last/2]),
    add_clause(Module, last(_, mine)),
    findall(X, Module:last([1], X), Found).

test(a_declared_predicate_fails, fail) :-
    store([], Module),
    declare(Module, [p/1], _),
    run_user_goal(Module, p(_)).

test(hidden_clauses_are_kept_out_of_sight, Hidden == [label(a)]) :-
    store([label(a), (peek(X) :- label(X))], Module),
    hide_predicates(Module, [label/1], _),
    \+ run_user_goal(Module, peek(_)),
    findall(Clause, noted(Module, hidden(Clause)), Hidden).

test(a_loop_is_refused, throws(pyilp_refusal(_, _, _))) :-
    store([(loop :- catch(loop, _, true))], Module),
    run_user_goal(Module, loop).

test(only_the_standard_is_protected, Protected == [atom/1]) :-
    protected(system, [atom/1, atom/2, succ/2, member/2], Protected).

test(a_destroyed_store_is_gone) :-
    store([p(1)], Module),
    note(Module, remark),
    destroy_store(Module, _),
    \+ current_module(Module),
    \+ noted(Module, _).

:- end_tests(store).
