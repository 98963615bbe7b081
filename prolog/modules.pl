:- module(pyilp_modules,
          [ enter_module/3,             % +Store, +Name, +Exports
            leave_module/1,             % +Store
            current_owner/2,            % +Store, -Owner
            exported/2,                 % +Store, -Indicators
            as_owner/3,                 % +Store, +Owner, :Goal
            add_owned/2,                % +Store, +Clause
            claim_spec/3,               % +Store, +Spec, -Current
            own_goal/3,                 % +Store, +Goal, -Current
            resolve_calls/3,            % +Store, +Body, -Resolved
            import_as/3                 % +Store, +Spec, +Alias
          ]).
:- use_module(library(lists), [last/2, member/2]).
:- use_module(store,
              [ add_clause/2, clause_parts/3, is_defined/2, note/2, noted/2, own_predicate/2,
                predicate_clause/3, protected/3, spec_indicator/2, table_predicate/2, take_notes/3
              ]).
:- use_module(goals, [closure_indicator/3, map_calls/4, map_clause/4, map_closure/5, mentions/2]).

/** <module> A knowledge base's module files, merged into the one module of its store

A predicate belongs to an _owner_: the module whose file defines it, or `user`. It keeps its name, so that a
mode can use it, until two owners define the same one. Then one of them is renamed to 'owner:name', in its
owner's rules too. A qualified call uses that name from the start, which forwards to the plain one until then.

The notes are module(Owner), reading(Owners) with the innermost first, exports(Owner, Indicator),
owns(Owner, Indicator), renamed(Owner, Indicator), and shared(Indicator) and scratch(Indicator) for multifile and
dynamic predicates. A store without module files has no reading/1, and pays for none of this.
*/

:- meta_predicate as_owner(+, +, 0).

%!  enter_module(+Store, +Name, +Exports:list) is det.
%!  leave_module(+Store) is det.
%
%   What comes between these two belongs to the module Name.

enter_module(Store, Name, Exports) :-
    push_owner(Store, Name),
    note(Store, module(Name)),
    forall(( member(Export, Exports), spec_indicator(Export, Indicator) ),
           note(Store, exports(Name, Indicator))).

leave_module(Store) :-
    take_notes(Store, reading(_), [reading([_|Outer])]),
    note(Store, reading(Outer)).

push_owner(Store, Owner) :-
    (   take_notes(Store, reading(_), [reading(Outer)]) -> true ; Outer = [user] ),
    note(Store, reading([Owner|Outer])).

%!  current_owner(+Store, -Owner) is semidet.
%
%   Fails in a store without module files.

current_owner(Store, Owner) :-
    noted(Store, reading([Owner|_])),
    !.

%!  exported(+Store, -Indicators:list) is det.
%
%   The predicates that the store's module files export.

exported(Store, Indicators) :-
    findall(Indicator, noted(Store, exports(_, Indicator)), Indicators).

%!  as_owner(+Store, +Owner, :Goal) is semidet.
%
%   Run Goal as if in a file of Owner, as a qualified head asks.

as_owner(Store, Owner, Goal) :-
    (   current_owner(Store, _)
    ->  (   noted(Store, module(Owner)) -> Known = Owner ; Known = user ),
        setup_call_cleanup(push_owner(Store, Known), once(Goal), leave_module(Store))
    ;   once(Goal)
    ).

%!  add_owned(+Store, +Clause) is det.

add_owned(Store, Clause) :-
    (   current_owner(Store, Owner)
    ->  clause_parts(Clause, Head, _),
        functor(Head, Name, Arity),
        claim(Store, Owner, Name/Arity, _),
        (   noted(Store, renamed(Owner, _))
        ->  map_clause(Store, current_name(Store, Owner), Clause, New)
        ;   New = Clause
        ),
        add_clause(Store, New)
    ;   add_clause(Store, Clause)
    ).

%!  claim_spec(+Store, +Spec, -Current) is det.
%
%   The file being read declares a predicate. Current is Spec with the name that it goes by in the store.

claim_spec(Store, Spec, Current) :-
    (   current_owner(Store, Owner)
    ->  spec_indicator(Spec, Indicator),
        claim(Store, Owner, Indicator, Name/_),
        renamed_spec(Spec, Name, Current)
    ;   Current = Spec
    ).

renamed_spec(Spec as Options, Name, New as Options) :- !, renamed_spec(Spec, Name, New).
renamed_spec(_/Arity, Name, Name/Arity) :- !.
renamed_spec(_//Arity, Name, Name//Arity) :- !.
renamed_spec(Head, Name, New) :- with_name(Head, Name, New).

%!  own_goal(+Store, +Goal, -Current) is det.
%
%   Current is what a directive of the file being read means in the store.

own_goal(Store, Goal, Current) :-
    resolve_calls(Store, Goal, Resolved),
    (   current_owner(Store, Owner),
        noted(Store, renamed(Owner, _))
    ->  map_calls(Store, current_name(Store, Owner), Resolved, Current)
    ;   Current = Resolved
    ).

%   claim(+Store, +Owner, +Indicator, -Current) is det.
%
%   Owner defines this predicate, which in the store goes by Current.

claim(Store, Owner, Indicator, Current) :-
    (   noted(Store, owns(Owner, Indicator))
    ->  true
    ;   loser(Store, Owner, Indicator, Loser)
    ->  rename(Store, Loser, Indicator),
        note(Store, owns(Owner, Indicator))
    ;   note(Store, owns(Owner, Indicator))
    ),
    current_indicator(Store, Owner, Indicator, Current).

%   The user's own predicate wins over a module's, an exported one over a private one, and else the first.
%   A private one must not hide a library's from everybody else.

loser(Store, Owner, Indicator, Loser) :-
    \+ noted(Store, shared(Indicator)),
    (   holder(Store, Indicator, Holder)
    ->  Holder \== Owner,
        (   rank(Store, Owner, Indicator, Own), rank(Store, Holder, Indicator, Held), Own > Held
        ->  Loser = Holder
        ;   Loser = Owner
        )
    ;   rank(Store, Owner, Indicator, 0),
        \+ own_predicate(Store, Indicator),
        is_defined(Store, Indicator),
        Loser = Owner
    ).

holder(Store, Indicator, Owner) :-
    noted(Store, owns(Owner, Indicator)),
    \+ noted(Store, renamed(Owner, Indicator)).
holder(Store, Indicator, user) :-
    own_predicate(Store, Indicator),
    \+ \+ predicate_clause(Store, Indicator, _).

rank(Store, Owner, Indicator, Rank) :-
    (   Owner == user
    ->  Rank = 2
    ;   noted(Store, exports(Owner, Indicator))
    ->  Rank = 1
    ;   Rank = 0
    ).

rename(Store, Owner, Name/Arity) :-
    findall(Current, ( noted(Store, owns(Owner, Own)), current_indicator(Store, Owner, Own, Current) ), Owned),
    qualified_name(Owner, Name, New),
    functor(Forward, New, Arity),
    retractall(Store:Forward),
    note(Store, renamed(Owner, Name/Arity)),
    (   memberchk(Name/Arity, Owned) -> move_table(Store, Name/Arity, New) ; true ),
    (   noted(Store, scratch(Name/Arity)) -> dynamic(Store:New/Arity) ; true ),
    forall(member(Indicator, Owned), rewrite(Store, Owner, Indicator)).

rewrite(Store, Owner, Name/Arity) :-
    findall(Clause, predicate_clause(Store, Name/Arity, Clause), Clauses),
    functor(Head, Name, Arity),
    retractall(Store:Head),
    forall(member(Clause, Clauses),
           ( map_clause(Store, current_name(Store, Owner), Clause, New), add_clause(Store, New) )).

move_table(Store, Indicator, New) :-
    take_notes(Store, tabled(Indicator, _), Tables),
    forall(member(tabled(_, Spec), Tables),
           ( untable(Store:Indicator),
             renamed_spec(Spec, New, Renamed),
             table_predicate(Store, Renamed)
           )).

current_indicator(Store, Owner, Name/Arity, Current/Arity) :-
    (   noted(Store, renamed(Owner, Name/Arity)) -> qualified_name(Owner, Name, Current) ; Current = Name ).

qualified_name(Owner, Name, Qualified) :-
    atomic_list_concat([Owner, Name], :, Qualified).

current_name(Store, Owner, Closure, Extra, New) :-
    (   closure_indicator(Closure, Extra, Indicator)
    ->  current_indicator(Store, Owner, Indicator, Name/_),
        with_name(Closure, Name, New)
    ;   New = Closure
    ).

with_name(Closure, Name, New) :-
    Closure =.. [_|Arguments],
    New =.. [Name|Arguments].

%!  resolve_calls(+Store, +Body, -Resolved) is det.
%
%   Replace each qualified call in Body, unless it goes to a library.

resolve_calls(Store, Body, Resolved) :-
    (   mentions(Body, [(:)/2])
    ->  map_calls(Store, resolve(Store), Body, Resolved)
    ;   Resolved = Body
    ).

resolve(Store, Closure, Extra, New) :-
    (   nonvar(Closure),
        Closure = Owner:Inner,
        atom(Owner),
        \+ is_library_module(Store, Owner)
    ->  map_closure(Store, resolve_in(Store, Owner), Inner, Extra, New)
    ;   New = Closure
    ).

resolve_in(Store, Owner, Closure, Extra, New) :-
    (   Owner \== user,
        closure_indicator(Closure, Extra, Name/Arity),
        \+ is_plain(Store, Owner, Name/Arity)
    ->  qualified_name(Owner, Name, Qualified),
        (   own_predicate(Store, Qualified/Arity) -> true ; forward(Store, Qualified/Arity, Name) ),
        with_name(Closure, Qualified, New)
    ;   resolve(Store, Closure, Extra, New)
    ).

%   A rule may assert to a dynamic predicate, which a forwarding clause would not pass on.

is_plain(Store, Owner, Indicator) :-
    \+ noted(Store, renamed(Owner, Indicator)),
    (   noted(Store, scratch(Indicator))
    ;   protected(Store, [Indicator], [_])
    ).

is_library_module(Store, Name) :-
    Name \== user,
    \+ noted(Store, module(Name)),
    ( current_module(Name), module_property(Name, class(Class)), Class \== user ; exists_source(library(Name)) ),
    !.

forward(Store, From/Arity, To) :-
    functor(Head, From, Arity),
    with_name(Head, To, Body),
    add_clause(Store, (Head :- Body)).

%!  import_as(+Store, +Spec, +Alias) is det.
%
%   Let Alias stand for a predicate that the latest module to do so exports.

import_as(Store, Spec, Alias) :-
    spec_indicator(Spec, Name/Arity),
    findall(Each, noted(Store, exports(Each, Name/Arity)), Owners),
    (   last(Owners, Owner) -> true ; Owner = user ),
    functor(Head, Alias, Arity),
    with_name(Head, Name, Goal),
    resolve_calls(Store, Owner:Goal, Body),
    add_owned(Store, (Head :- Body)).
