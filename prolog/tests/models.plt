:- use_module(library(plunit)).
:- use_module('../store').
:- use_module('../models').

:- begin_tests(models).

%   keyed(+Background, +Models, -Keyed, -Renamings): the models are Id-Facts, staged as the loader does it.

keyed(Background, Models, Keyed, Renamings) :-
    maplist(new_store, [Module, Staging, Keyed]),
    note(Module, companion(Staging)),
    forall(member(Clause, Background), add_clause(Module, Clause)),
    forall(member(Id-_, Models), assertz(Staging:model(Id, 1))),
    forall(( member(Id-Facts, Models), member(Fact, Facts) ), stage(Staging, Id, Fact)),
    key_models(Module, Keyed, [], models(_, Renamings)).

new_store(Module) :-
    gensym(models_test_, Module),
    create_store(Module, 100000, false, _).

stage(Staging, Id, Fact) :-
    Fact =.. [Name|Arguments],
    atom_concat('model ', Name, Prefixed),
    Staged =.. [Prefixed, Id|Arguments],
    assertz(Staging:Staged).

test(facts_get_the_id, all(Id-X == [a-1, b-2])) :-
    keyed([], [a-[p(1)], b-[p(2)]], Keyed, _),
    Keyed:p(Id, X).

test(only_what_depends_on_a_model_is_keyed, Renamings == [keyed(big, 0, big), keyed(p, 1, p)]) :-
    keyed([limit(1), (big :- p(X), limit(L), X > L)], [a-[p(1)]], _, Renamings).

test(a_rule_sees_one_model, [forall(asking(Body)), Ids == [b]]) :-
    keyed([(yes :- Body)], [a-[p(1)], b-[p(2)]], Keyed, _),
    findall(Id, ( member(Id, [a, b]), Keyed:yes(Id) ), Ids).

asking(p(2)).
asking(\+ p(1)).
asking(findall(X, p(X), [2])).
asking(maplist(p, [2])).
asking((Goal =.. [p, 2], call(Goal))).

test(a_background_fact_holds_in_every_model, all(X == [1, 0])) :-
    keyed([p(0)], [a-[p(1)]], Keyed, _),
    Keyed:p(a, X).

test(a_clash_with_a_built_in_is_renamed, Renamings == [keyed(length, 1, model_length)]) :-
    keyed([], [a-[length(5)]], _, Renamings).

:- end_tests(models).
