:- module(pyilp_models,
          [ key_models/4                % +Module, +Keyed, +Called, -Reply
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(store,
              [ add_clause/2, clause_parts/3, is_defined/2, note/2, noted/2, own_predicate/2,
                predicate_clause/3
              ]).
:- use_module(goals, [body_call/3, calls/3, map_calls/4]).
:- use_module(directives, [run_directive/4]).

/** <module> From the models format to the key format

In ACE's models format an example is a block of facts without a key. Here every predicate that depends on the
example, as a fact or through a rule, gets the model's id as its first argument. From then on there is one
format, and tabling and indexing work across examples.
*/

%!  key_models(+Module, +Keyed, +Called:list, -Reply) is det.
%
%   Fill the empty store Keyed with the keyed version of Module. Called lists the predicates that the
%   declarations call. Reply is models(Ids, Renamings); a renaming is keyed(Name, Arity, NewName).

key_models(Module, Keyed, Called, models(Ids, Renamings)) :-
    noted(Module, companion(Staging)),
    findall(Id, call(Staging:model(Id, _)), Ids),
    example_predicates(Module, Staging, Called, Local),
    findall(keyed(Name, Arity, New),
            ( member(Name/Arity, Local), keyed_name(Module, Local, Name/Arity, New) ),
            Renamings),
    forall(noted(Module, carried(Directive)), run_directive(Directive, Keyed, '', 0)),
    forall(noted(Module, tabled(Indicator, Spec)), copy_table(Indicator, Spec, Renamings, Keyed)),
    forall(member(Renaming, Renamings), move_facts(Renaming, Staging, Keyed)),
    forall(noted(Module, model_rule(Id, Rule)), copy_clause(Rule, Id, Module, Renamings, Keyed)),
    forall(own_predicate(Module, Indicator), copy_predicate(Indicator, Module, Renamings, Keyed)),
    (   noted(Keyed, runtime_calls) -> add_runtime_calls(Renamings, Keyed) ; true ).

%   An undefined predicate counts as one of the examples: it is what a data set without such facts looks like.

example_predicates(Module, Staging, Called, Local) :-
    findall(Caller-Callee, calls(Module, Caller, Callee), Calls),
    findall(Indicator,
            (   staged_predicate(Staging, Indicator)
            ;   noted(Module, model_rule(_, Rule)),
                clause_parts(Rule, Head, Body),
                (   functor(Head, Name, Arity), Indicator = Name/Arity
                ;   body_call(Module, Body, Indicator), lacks_clauses(Module, Indicator)
                )
            ;   ( member(Indicator, Called) ; member(_-Indicator, Calls) ),
                lacks_clauses(Module, Indicator)
            ;   member(Indicator-unknown, Calls)
            ),
            Seeds),
    sort(Seeds, Sorted),
    add_callers(Sorted, Calls, Local).

staged_predicate(Staging, Name/Arity) :-
    own_predicate(Staging, Prefixed/KeyedArity),
    atom_concat('model ', Name, Prefixed),
    Arity is KeyedArity-1.

lacks_clauses(Module, Name/Arity) :-
    (   own_predicate(Module, Name/Arity)
    ->  \+ predicate_clause(Module, Name/Arity, _),
        \+ changed_by_rules(Module)
    ;   \+ is_defined(Module, Name/Arity)
    ).

%   Where rules assert, an empty dynamic predicate may be their scratch space.

changed_by_rules(Module) :-
    own_predicate(Module, Indicator),
    predicate_clause(Module, Indicator, (_ :- Body)),
    sub_term(Goal, Body),
    compound(Goal),
    compound_name_arity(Goal, Name, 1),
    memberchk(Name, [assert, asserta, assertz]).

add_callers(Known, Calls, All) :-
    findall(Caller, ( member(Caller-Callee, Calls), memberchk(Callee, Known) ), Callers, Known),
    sort(Callers, Larger),
    (   Larger == Known -> All = Known ; add_callers(Larger, Calls, All) ).

keyed_name(Module, Local, Name/Arity, New) :-
    Wider is Arity+1,
    functor(Head, Name, Wider),
    (   (   own_predicate(Module, Name/Wider)
        ->  \+ memberchk(Name/Wider, Local)
        ;   predicate_property(Module:Head, visible)
        )
    ->  atom_concat(model_, Name, New)
    ;   New = Name
    ).

copy_table(Name/Arity, Spec, Renamings, Keyed) :-
    (   memberchk(keyed(Name, Arity, New), Renamings)
    ->  keyed_table(Spec, New, Arity, NewSpec)
    ;   NewSpec = Spec
    ),
    run_directive(table(NewSpec), Keyed, '', 0).

keyed_table(Spec as Options, New, Arity, NewSpec as Options) :- !, keyed_table(Spec, New, Arity, NewSpec).
keyed_table(Spec, New, Arity, NewSpec) :-
    (   ( Spec = _/_ ; Spec = _//_ )
    ->  Wider is Arity+1,
        NewSpec = New/Wider
    ;   Spec =.. [_|Modes],
        NewSpec =.. [New, _|Modes]
    ).

move_facts(keyed(Name, Arity, New), Staging, Keyed) :-
    Wider is Arity+1,
    length(Arguments, Wider),
    atom_concat('model ', Name, Prefixed),
    Staged =.. [Prefixed|Arguments],
    Fact =.. [New|Arguments],
    dynamic([Staging:Prefixed/Wider, Keyed:New/Wider]),
    forall(Staging:Staged, add_clause(Keyed, Fact)),
    retractall(Staging:Staged).

copy_predicate(Name/Arity, Module, Renamings, Keyed) :-
    (   memberchk(keyed(Name, Arity, _), Renamings) -> true ; dynamic(Keyed:Name/Arity) ),
    forall(predicate_clause(Module, Name/Arity, Clause), copy_clause(Clause, _, Module, Renamings, Keyed)).

copy_clause(Clause, Key, Module, Renamings, Keyed) :-
    Map = add_key(Key, Renamings, Keyed),
    (   Clause = (Head, Guard => Body)
    ->  New = (NewHead, NewGuard => NewBody),
        map_calls(Module, Map, Guard, NewGuard)
    ;   Clause = (Head => Body)
    ->  New = (NewHead => NewBody)
    ;   clause_parts(Clause, Head, Body),
        New = (NewHead :- NewBody)
    ),
    call(Map, Head, 0, NewHead),
    map_calls(Module, Map, Body, NewBody),
    add_clause(Keyed, New).

add_key(Key, Renamings, Keyed, Closure, Extra, New) :-
    (   var(Closure)
    ->  New = pyilp_call(Key, Closure),
        note(Keyed, runtime_calls)
    ;   Closure =.. [Name|Arguments],
        length(Arguments, Given),
        Arity is Given+Extra,
        memberchk(keyed(Name, Arity, NewName), Renamings)
    ->  New =.. [NewName, Key|Arguments]
    ;   New = Closure
    ).

%   A goal that is built at run time gets its key at run time. The data set takes its own copy of the clauses
%   below, so that an export of it stands alone.

add_runtime_calls(Renamings, Keyed) :-
    forall(member(keyed(Name, Arity, New), Renamings), assertz(Keyed:pyilp_keyed(Name, Arity, New))),
    forall(runtime_clause(Clause), add_clause(Keyed, Clause)).

runtime_clause((pyilp_call(Key, Goal) :-
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    (   pyilp_keyed(Name, Arity, NewName)
    ->  New =.. [NewName, Key|Arguments]
    ;   memberchk(Name, [',', ;, ->, *->, \+, not, once, forall])
    ->  maplist(pyilp_part(Key), Arguments, Parts),
        New =.. [Name|Parts]
    ;   New = Goal
    ),
    call(New))).
runtime_clause((pyilp_part(Key, Goal, Part) :-
    (   nonvar(Goal), Goal = (If -> Then)
    ->  Part = (pyilp_call(Key, If) -> pyilp_call(Key, Then))
    ;   Part = pyilp_call(Key, Goal)
    ))).
runtime_clause((Head :- Closure =.. Given, append(Given, Extra, All), Goal =.. All, pyilp_call(Key, Goal))) :-
    between(1, 7, Count),
    length(Extra, Count),
    Head =.. [pyilp_call, Key, Closure|Extra].
