:- module(pyilp_evidence,
          [ nearby_facts/6,             % +Module, +Steps, +Depth, +Most, +Starts, -Found
            facts_about/6               % +Module, +Places, +Depth, +Most, +Keys, -Reply
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [append/2, list_to_set/2, member/2]).
:- use_module(library(nb_set), [add_nb_set/3, empty_nb_set/1]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(store, [own_predicate/2]).

/** <module> What a reviewer is shown of an example: the facts around it
*/

%!  nearby_facts(+Module, +Steps:list, +Depth:integer, +Most:integer, +Starts:list, -Found:list) is det.
%
%   A thing is Kind-Value. A step is step(Thing, Fact, Onward): Fact is about Thing, and leads to the things in
%   Onward, or to their members if they are lists. For each list of things in Starts, Found holds
%   found(Things, Facts, Complete): the things that were visited within Depth steps, and about Most facts on
%   them. No rule is run.

nearby_facts(Module, Steps, Depth, Most, Starts, Found) :-
    findall(Each, ( member(Start, Starts), walk_from(Start, Module, Steps, Depth, Most, Each) ), Found).

walk_from(Start, Module, Steps, Depth, Most, found(Things, Facts, Complete)) :-
    empty_nb_set(Seen),
    Walk = walk(Module, Steps, Seen, Most, true),
    findall(Thing-Own, ( member(First, Start), visit(Walk, Depth, First, Thing, Own) ), Visits),
    pairs_keys_values(Visits, Things, Lists),
    append(Lists, All),
    list_to_set(All, Facts),
    arg(5, Walk, Complete).

visit(Walk, Depth, Kind-Value, Thing, Facts) :-
    Walk = walk(Module, Steps, Seen, Room, _),
    ground(Value),
    add_nb_set(Kind-Value, Seen, true),
    Enough is max(Room, 0)+1,
    findall(Group,
            ( member(step(Kind-Value, Fact, Onward), Steps),
              findall(Fact-Onward, limit(Enough, clause(Module:Fact, true)), Group),
              Group \== []
            ),
            Groups),
    take_share(Walk, Groups, Taken),
    pairs_keys_values(Taken, Own, Further),
    (   Thing = Kind-Value,
        Facts = Own
    ;   Depth > 1,
        Less is Depth-1,
        member(Things, Further),
        member(NextKind-Values, Things),
        (   is_list(Values) -> member(Next, Values) ; Next = Values ),
        visit(Walk, Less, NextKind-Next, Thing, Facts)
    ).

%   Where the room is short, each predicate gets an equal share, and one share is left for what they lead to.

take_share(Walk, Groups, Taken) :-
    arg(4, Walk, Room),
    append(Groups, All),
    length(All, Count),
    (   Count =< max(Room, 0)
    ->  Taken = All
    ;   nb_setarg(5, Walk, false),
        Room > 0,
        length(Groups, Shares),
        Share is max(1, Room // (Shares+1)),
        findall(Each, ( member(Group, Groups), limit(Share, member(Each, Group)) ), Taken)
    ),
    length(Taken, Used),
    Left is Room-Used,
    nb_setarg(4, Walk, Left).

%!  facts_about(+Module, +Places:list, +Depth:integer, +Most:integer, +Keys:list, -Reply) is det.
%
%   Reply is bulk(Text, done), with a line for each of Keys, which is a list of its parts. The line holds, in
%   standard order, the facts that have a part as their first argument or at a place(Name, Arity, Position), then
%   those that start with an atom of theirs, and so on. It does not depend on the modes.

facts_about(Module, Places, Depth, Most, Keys, bulk(Text, done)) :-
    findall(place(Name, Arity, 1), ( own_predicate(Module, Name/Arity), Arity > 0 ), Found),
    sort(Found, Firsts),
    findall(place(Name, Arity, At), ( member(place(Name, Arity, At), Places), own_predicate(Module, Name/Arity) ),
            Starts, Firsts),
    lookups(Starts, ForKeys),
    % Where keys are numbers, most predicates have nothing to say about an atom.
    include(may_start_with_atom(Module), Firsts, Onward),
    lookups(Onward, ForAtoms),
    with_output_to(string(Text),
                   forall(member(Key, Keys),
                          ( spread(Depth, Key, ForKeys, Module-ForAtoms, Most, [], Facts),
                            write_canonical(Facts),
                            nl
                          ))).

lookups(Places, Lookups) :-
    findall(Thing-Fact,
            ( member(place(Name, Arity, At), Places), functor(Fact, Name, Arity), arg(At, Fact, Thing) ),
            Lookups).

may_start_with_atom(Module, Place) :-
    lookups([Place], [First-Fact]),
    \+ \+ ( clause(Module:Fact, true), ( atom(First) ; var(First) ) ).

spread(Depth, Things, Lookups, Module-ForAtoms, Most, Known, Facts) :-
    findall(Fact, limit(Most, fact_on(Things, Lookups, Module, Fact)), New, Known),
    sort(New, Sorted),
    (   Depth > 1,
        ForAtoms \== [],
        findall(Atom, ( member(Fact, Sorted), arg(_, Fact, Atom), atom(Atom) ), Atoms),
        sort(Atoms, Next),
        Next \== Things
    ->  Less is Depth-1,
        spread(Less, Next, ForAtoms, Module-ForAtoms, Most, Sorted, Facts)
    ;   Facts = Sorted
    ).

fact_on(Things, Lookups, Module, Fact) :-
    member(Thing, Things),
    member(Thing-Fact, Lookups),
    clause(Module:Fact, true),
    ground(Fact).
