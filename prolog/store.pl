:- module(pyilp_store,
          [ create_store/4,             % +Module, +Limit, +Sandbox, -Done
            destroy_store/2,            % +Module, -Done
            store_option/2,             % ?Module, ?Option
            note/2,                     % +Module, +Note
            noted/2,                    % ?Module, ?Note
            take_notes/3,               % +Module, +Pattern, -Notes
            add_clause/2,               % +Module, +Clause
            own_predicate/2,            % +Module, ?Indicator
            is_defined/2,               % +Module, +Indicator
            predicate_clause/3,         % +Module, +Indicator, -Clause
            clause_parts/3,             % +Clause, -Head, -Body
            undefined/3,                % +Module, +Indicators, -Undefined
            protected/3,                % +Module, +Indicators, -Protected
            declare/3,                  % +Module, +Indicators, -Done
            table_predicate/2,          % +Module, +Spec
            spec_indicator/2,           % +Spec, -Indicator
            hide_predicates/3,          % +Module, +Indicators, -Done
            remove_predicate/3,         % +Module, +Indicator, -Done
            run_user_goal/2,            % +Module, +Goal
            guarded/3,                  % +Module, +Goal, -Guarded
            guarded_clause/3,           % +Module, +Clause, -Guarded
            is_sandboxed/1              % +Module
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(confined, [confine/1, forget_globals/1]).
:- use_module(compat, [destroy_module/1, forget_tables/1, is_imported/1]).
:- use_module(errors, [within_limit/2]).
:- use_module(sandbox, [check_indicator/1, check_table/1, checked/2, guard_clause/3, guard_query/3, unguard_clause/2]).

/** <module> The module that holds one data set

Each data set lives in a module of its own, whose predicates are all dynamic. What pyilp must remember about
it, such as its declarations and hidden labels, is kept here as notes, out of its rules' sight.
*/

:- dynamic
    store_option/2,
    noted/2.

%!  create_store(+Module, +Limit:integer, +Sandbox:boolean, -Done) is det.
%
%   Limit bounds the inferences of a directive.

create_store(Module, Limit, Sandbox, done) :-
    set_module(Module:class(temporary)),
    set_module(Module:base(system)),
    confine(Module),
    op(200, fy, Module:[+-, #]),
    assertz(store_option(Module, limit(Limit))),
    assertz(store_option(Module, sandbox(Sandbox))),
    % The sandbox needs the autoloader's whole index. Read it before a rule can starve it of memory.
    guarded(Module, pyilp_unknown, _).

%!  destroy_store(+Module, -Done) is det.
%
%   Release the module's memory, and that of the stores that were made for it.

destroy_store(Module, done) :-
    forall(noted(Module, companion(Other)), destroy_store(Other, _)),
    forget_tables(Module),
    forget_globals(Module),
    retractall(noted(Module, _)),
    retractall(store_option(Module, _)),
    forall(own_predicate(Module, Name/Arity),
           ( functor(Head, Name, Arity), catch(retractall(Module:Head), _, true) )),
    garbage_collect_clauses,
    destroy_module(Module),
    garbage_collect_atoms.

%!  note(+Module, +Note) is det.
%!  noted(?Module, ?Note) is nondet.
%!  take_notes(+Module, +Pattern, -Notes:list) is det.
%
%   Remember, recall and remove what is known about a store.

note(Module, Note) :-
    assertz(noted(Module, Note)).

take_notes(Module, Pattern, Notes) :-
    findall(Pattern, retract(noted(Module, Pattern)), Notes).

%!  add_clause(+Module, +Clause) is det.
%
%   As in a consulted file, a definition of the user's own wins over an imported one.

add_clause(Module, (Head, Guard => Body)) :-
    !,
    add_clause(Module, ?=>(Head, (Guard, !, Body))).
add_clause(Module, Written) :-
    guarded_clause(Module, Written, Clause),
    catch(assertz(Module:Clause),
          error(permission_error(Action, Type, Culprit), Context),
          override_import(Module, Clause, error(permission_error(Action, Type, Culprit), Context))).

override_import(Module, Clause, Error) :-
    clause_parts(Clause, Head, _),
    functor(Head, Name, Arity),
    (   drop_import(Module, Name/Arity) -> assertz(Module:Clause) ; throw(Error) ).

drop_import(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    is_imported(Module:Head),
    \+ protected(Module, [Name/Arity], [_]),
    abolish(Module:Name/Arity).

%!  own_predicate(+Module, ?Indicator) is nondet.
%
%   The data set defines this predicate itself.

own_predicate(Module, Name/Arity) :-
    current_predicate(Module:Name/Arity),
    atom(Name),
    \+ sub_atom(Name, 0, _, _, $),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Module)).

%!  is_defined(+Module, +Indicator) is semidet.
%
%   The data set, Prolog or a library defines this predicate.

is_defined(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    predicate_property(Module:Head, visible).

%!  predicate_clause(+Module, +Indicator, -Clause) is nondet.
%
%   Clause is as it was written, without the sandbox's checks.

predicate_clause(Module, Name/Arity, Clause) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, ssu)
    ->  rule(Module:Head, Qualified),
        strip_module(Qualified, _, Rule),
        unguard_clause(Rule, Clause)
    ;   clause(Module:Head, Body),
        (   Body == true
        ->  Clause = Head
        ;   unguard_clause((Head :- Body), Clause)
        )
    ).

%!  clause_parts(+Clause, -Head, -Body) is det.

clause_parts((Head :- Body), Head, Body) :- !.
clause_parts((Head, Guard => Body), Head, (Guard, Body)) :- !.
clause_parts((Head => Body), Head, Body) :- !.
clause_parts(?=>(Head, Body), Head, Body) :- !.
clause_parts(Head, Head, true).

%!  undefined(+Module, +Indicators:list, -Undefined:list) is det.

undefined(Module, Indicators, Undefined) :-
    findall(Indicator, ( member(Indicator, Indicators), \+ is_defined(Module, Indicator) ), Undefined).

%!  protected(+Module, +Indicators:list, -Protected:list) is det.
%
%   A program may redefine any of Prolog's predicates but these.

protected(_, Indicators, Protected) :-
    findall(Name/Arity,
            ( member(Name/Arity, Indicators),
              current_predicate(system:Name/Arity),
              functor(Head, Name, Arity),
              predicate_property(system:Head, iso)
            ),
            Protected).

%!  declare(+Module, +Indicators:list, -Done) is det.
%
%   Make predicates without clauses fail, instead of raising an error.

declare(Module, Specs, done) :-
    forall(member(Spec, Specs),
           ( spec_indicator(Spec, Indicator),
             (   is_sandboxed(Module) -> check_indicator(Indicator) ; true ),
             ignore(drop_import(Module, Indicator)),
             (   Spec = (_ as Options) -> dynamic(Module:(Indicator as Options)) ; dynamic(Module:Indicator) )
           )).

%!  table_predicate(+Module, +Spec) is det.

table_predicate(Module, Spec) :-
    (   is_sandboxed(Module) -> ( Spec = (Plain as _) -> check_table(Plain) ; check_table(Spec) ) ; true ),
    spec_indicator(Spec, Indicator),
    declare(Module, [Indicator], _),
    table(Module:Spec),
    note(Module, tabled(Indicator, Spec)).

%!  spec_indicator(+Spec, -Indicator) is det.
%
%   The predicate that a declaration such as table/1 or dynamic/1 is about.

spec_indicator(Spec as _, Indicator) :- !, spec_indicator(Spec, Indicator).
spec_indicator(Name/Arity, Name/Arity) :- !.
spec_indicator(Name//Visible, Name/Arity) :- !, Arity is Visible+2.
spec_indicator(Head, Name/Arity) :- functor(Head, Name, Arity).

%!  hide_predicates(+Module, +Indicators:list, -Done) is det.
%
%   Move the label predicates' clauses out of the module, so that no rule can see them.

hide_predicates(Module, Indicators, done) :-
    forall(( member(Name/Arity, Indicators), own_predicate(Module, Name/Arity) ),
           ( forall(predicate_clause(Module, Name/Arity, Clause), note(Module, hidden(Clause))),
             note(Module, label_predicate(Name/Arity)),
             functor(Head, Name, Arity),
             retractall(Module:Head)
           )),
    forget_tables(Module).

%!  remove_predicate(+Module, +Indicator, -Done) is det.

remove_predicate(Module, Name/Arity, done) :-
    functor(Head, Name, Arity),
    retractall(Module:Head),
    current_prolog_flag(iso, Iso),
    % Only in ISO mode does abolish/1 forget that a predicate was dynamic.
    setup_call_cleanup(set_prolog_flag(iso, true), abolish(Module:Name/Arity), set_prolog_flag(iso, Iso)).

%!  run_user_goal(+Module, +Goal) is semidet.
%
%   Run a goal from the user's files once, within the store's limit and its sandbox.

run_user_goal(Module, Goal) :-
    store_option(Module, limit(Limit)),
    (   is_sandboxed(Module) -> within_limit(Limit, checked(Module, Goal)) ; within_limit(Limit, Module:Goal) ).

%!  guarded(+Module, +Goal, -Guarded) is det.
%
%   Guarded is what to call in Module, for a goal of this request.

guarded(Module, Goal, Guarded) :-
    (   is_sandboxed(Module) -> guard_query(Module, Goal, Guarded) ; Guarded = Goal ).

%!  guarded_clause(+Module, +Clause, -Guarded) is det.
%
%   Guarded is what to assert in Module.

guarded_clause(Module, Clause, Guarded) :-
    (   is_sandboxed(Module) -> guard_clause(Module, Clause, Guarded) ; Guarded = Clause ).

%!  is_sandboxed(+Module) is semidet.

is_sandboxed(Module) :-
    store_option(Module, sandbox(true)),
    !.
