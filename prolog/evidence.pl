:- module(pyilp_evidence,
          [ nearby_facts/6              % +Module, +Steps, +Depth, +Most, +Starts, -Found
          ]).
:- use_module(library(lists), [append/2, list_to_set/2, member/2]).
:- use_module(library(nb_set), [add_nb_set/3, empty_nb_set/1]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(solution_sequences), [limit/2]).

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
