:- module(pyilp_packs,
          [ cover/7                     % +Module, +Limit, +Threads, +Key, +Marker, +Groups, -Reply
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(errors, [error_text/2, is_fatal/1, refuse/2, within_limit/2]).
:- use_module(store, [guarded/3, is_sandboxed/1]).
:- use_module(workers, [on_threads/2]).

:- set_prolog_flag(optimise, true).

/** <module> Query packs: many tests on many examples, in one call

A _pack_ is pack(Query, Tests). For each example, the solutions of Query are walked once, and each test is
tried on each solution until it has succeeded. Neighbouring tests that start with the same literal share it.
A test is one of:

  - flag(Id, Literals): does it succeed?
  - collect(Id, Literals, Constants): for which Constants does it succeed?
  - measure(Id, Literals, Constants, Number): for which Constants, with which Numbers?

first_answers(Count, Query, Collect) is a pack of one test that stops after so many answers.
*/

%!  cover(+Module, +Limit, +Threads, +Key, +Marker, +Groups:list, -Reply) is det.
%
%   A group is group(Keys, Packs): the packs are run with Key bound to each of Keys in turn.
%
%   Reply is bulk(Hits, Table). In Hits, Marker starts each example. A flag's hit is its Id, a collected hit
%   is a code from 0x10000 up, and a measured hit is [Code, Number]. Table lists v(Code, Id, Constants). Codes hold
%   within one part of the work, which is why the reply has a list of tables, each with the length of its hits.
%   If Marker is a number, Hits is a string with a character for each, which is far quicker to write and to read.
%
%   If a run of examples throws, or takes more than Limit inferences, each is run alone. If one alone does so,
%   Reply is trouble(Position, Cause), where Position counts the examples of all groups from 0.

cover(Module, Limit, Threads, Key, Marker, Groups, Reply) :-
    batches(Groups, 0, Module, Key, Marker, Batches),
    catch(( run_parts(Threads, Batches, Limit, Parts, Tables),
            (   integer(Marker)
            ->  maplist(string_codes, Texts, Parts),
                atomics_to_string(Texts, Hits)
            ;   Hits = Parts
            ),
            Reply = bulk(Hits, Tables)
          ),
          pyilp_trouble(Position, Cause),
          Reply = trouble(Position, Cause)).

run_parts(1, Batches, Limit, [Hits], [table(Count, Table)]) :-
    !,
    run_part(Batches, Limit, part(Count, Hits, Table)).
run_parts(Threads, Batches, Limit, HitLists, Tables) :-
    length(Batches, Count),
    Size is max(1, Count // (4*Threads)),
    runs(Batches, Size, Runs),
    findall(run_part(Run, Limit, _), member(Run, Runs), Goals),
    on_threads(Threads, Goals),
    findall(Hits, member(run_part(_, _, part(_, Hits, _)), Goals), HitLists),
    findall(table(Length, Table), member(run_part(_, _, part(Length, _, Table)), Goals), Tables).

run_part(Batches, Limit, part(Count, Hits, Table)) :-
    setup_call_cleanup(trie_new(Trie),
                       ( run_batches(Batches, Limit, Trie, Hits),
                         findall(v(Code, Id, Constants), trie_gen(Trie, Id-Constants, Code), Table)
                       ),
                       trie_destroy(Trie)),
    length(Hits, Count).

%   The limit is checked per batch, which costs far less than a check per example.

batches([], _, _, _, _, []).
batches([group(Keys, Packs)|Groups], Start, Module, Key, Marker, Batches) :-
    (   is_sandboxed(Module) -> maplist(guarded_pack(Module), Packs, Guarded) ; Guarded = Packs ),
    packs_goal(Guarded, Module, Trie, Hit, Goal),
    runs(Keys, 500, Runs),
    group_batches(Runs, Start, job(Key, Trie, Hit, Module:(Hit = Marker ; Goal)), Next, Batches, Rest),
    batches(Groups, Next, Module, Key, Marker, Rest).

guarded_pack(Module, pack(Query, Tests), pack(GuardedQuery, GuardedTests)) :-
    !,
    guarded(Module, Query, GuardedQuery),
    maplist(guarded_test(Module), Tests, GuardedTests).
guarded_pack(Module, first_answers(Count, Query, Test), first_answers(Count, GuardedQuery, GuardedTest)) :-
    guarded_pack(Module, pack(Query, [Test]), pack(GuardedQuery, [GuardedTest])).

guarded_test(Module, Test, Guarded) :-
    Test =.. [Kind, Id, Literals|Rest],
    maplist(guarded(Module), Literals, GuardedLiterals),
    Guarded =.. [Kind, Id, GuardedLiterals|Rest].

group_batches([], Start, _, Start, Batches, Batches).
group_batches([Keys|Runs], Start, Job, Last, [batch(Start, Keys, Job)|Batches], Rest) :-
    length(Keys, Count),
    Next is Start+Count,
    group_batches(Runs, Next, Job, Last, Batches, Rest).

runs([], _, []) :- !.
runs(Items, Size, [Run|Runs]) :-
    length(Run, Size),
    append(Run, Rest, Items),
    !,
    runs(Rest, Size, Runs).
runs(Items, _, [Items]).

run_batches([], _, _, []).
run_batches([batch(Start, Keys, Job)|Batches], Limit, Trie, Hits) :-
    catch(within_stack(Limit, within_limit(Limit, run_job(Job, Keys, Trie, Hits, Rest))), Error, true),
    (   var(Error)
    ->  run_batches(Batches, Limit, Trie, Rest)
    ;   is_fatal(Error)
    ->  throw(Error)
    ;   trim_stacks,
        Keys = [_]
    ->  error_text(Error, Cause),
        throw(pyilp_trouble(Start, Cause))
    ;   runs(Keys, 1, Singles),
        group_batches(Singles, Start, Job, _, Smaller, Batches),
        run_batches(Smaller, Limit, Trie, Hits)
    ).

%   Endless recursion would fill a gigabyte before it reached the limit on inferences. So the stack may grow by 24
%   bytes for each inference that is allowed, and by 120 MB in any case.

within_stack(Limit, Goal) :-
    current_prolog_flag(stack_limit, Usual),
    statistics(stack, Taken),
    Bytes is min(Usual, Taken + 24*max(Limit, 5 000 000)),
    setup_call_cleanup(set_prolog_flag(stack_limit, Bytes), Goal, set_prolog_flag(stack_limit, Usual)).

run_job(job(Key, Trie, Hit, Module:Goal), Keys, Shared, Hits, Rest) :-
    findall(Hit, Module:(Trie = Shared, lists:member(Key, Keys), Goal), Hits, Rest).

%   packs_goal(+Packs, +Module, ?Trie, ?Hit, -Goal) is det: Goal has a solution for each hit on one example.
%   `(Goal, true)` keeps an if-then from taking the next branch for its else.

packs_goal([Pack], Module, Trie, Hit, Goal) :-
    !,
    pack_goal(Pack, Module, Trie, Hit, Goal).
packs_goal([Pack|Packs], Module, Trie, Hit, ((Goal, true) ; Goals)) :-
    pack_goal(Pack, Module, Trie, Hit, Goal),
    packs_goal(Packs, Module, Trie, Hit, Goals).

pack_goal(first_answers(Count, Query, collect(Id, Literals, Constants)), Module, Trie, Hit, Goal) :-
    conjunction([Query|Literals], Body),
    leaf(collect(Id, _, Constants), limit(Count, distinct(Constants, Body)), once(Module), Trie, Hit, Goal).
pack_goal(pack(Query, Tests), Module, Trie, Hit, Goal) :-
    prefixed_tests(Tests, Query, Prefixed),
    branches(Prefixed, once(Module), Trie, Hit, Goal).

prefixed_tests(Tests, Query, Prefixed) :-
    (   Query == true -> Literals = [] ; Literals = [Query] ),
    prefix_each(Tests, Literals, Prefixed).

prefix_each([], _, []).
prefix_each([Test|Tests], Prefix, [Literals-Test|Prefixed]) :-
    arg(2, Test, Own),
    append(Prefix, Own, Literals),
    prefix_each(Tests, Prefix, Prefixed).

%   branches(+Tests, +Context, ?Trie, ?Hit, -Goal) is det.
%
%   Tests are pairs of the literals still to run and their test. Context is once(Module) where the code runs
%   once per example, and again(Module, Done, Count) under a shared literal. Done is then a term with an argument
%   per flag, 0 until the flag has succeeded, and Count holds the number of flags so far.

branches([Literals-Test|Tests], Context, Trie, Hit, Goal) :-
    (   Literals = [First|More],
        sharing(Tests, First, Sharing, Others),
        Sharing \== []
    ->  shared_branch(Context, First, [More-Test|Sharing], Trie, Hit, Branch)
    ;   Others = Tests,
        conjunction(Literals, Body),
        leaf(Test, Body, Context, Trie, Hit, Branch)
    ),
    (   Others == []
    ->  Goal = Branch
    ;   Goal = ((Branch, true) ; Goals),
        branches(Others, Context, Trie, Hit, Goals)
    ).

shared_branch(once(Module), Literal, Tests, Trie, Hit, (duplicate_term(Zeros, Done), Literal, Goal)) :-
    Count = count(0),
    branches(Tests, again(Module, Done, Count), Trie, Hit, Goal),
    arg(1, Count, Flags),
    findall(0, between(1, Flags, _), List),
    Zeros =.. [done|List].
shared_branch(again(Module, Done, Count), Literal, Tests, Trie, Hit, (Literal, Goal)) :-
    branches(Tests, again(Module, Done, Count), Trie, Hit, Goal).

sharing([[Literal|More]-Test|Tests], First, [More-Test|Sharing], Others) :-
    Literal == First,
    !,
    sharing(Tests, First, Sharing, Others).
sharing(Others, _, [], Others).

conjunction([], true).
conjunction([Literal|Literals], Body) :-
    (   Literals == []
    ->  Body = Literal
    ;   Body = (Literal, More),
        conjunction(Literals, More)
    ).

leaf(flag(Id, _), Body, Context, _, Hit, Goal) :-
    (   Context = again(Module, Done, Count)
    ->  arg(1, Count, Before),
        Flag is Before+1,
        setarg(1, Count, Flag),
        (   callable(Body),
            predicate_property(Module:Body, number_of_rules(0))
        ->  % To look up a fact costs no more than to look in Done, and most such tests fail.
            Goal = (Body -> arg(Flag, Done, 0), nb_setarg(Flag, Done, 1), Hit = Id)
        ;   Goal = (arg(Flag, Done, 0), Body -> nb_setarg(Flag, Done, 1), Hit = Id)
        )
    ;   Goal = (Body -> Hit = Id)
    ).
leaf(collect(Id, _, Constants), Body, _, Trie, Hit, (Body, Coding)) :-
    coding(Trie, Id-Constants, Hit, Coding).
leaf(measure(Id, _, Constants, Number), Body, _, Trie, Hit, Goal) :-
    (   Constants == []
    ->  Goal = (Body, pyilp_packs:measured(Number, Id, Hit))
    ;   coding(Trie, Id-Constants, Code, Coding),
        Goal = (Body, Coding, pyilp_packs:measured(Number, Code, Hit))
    ).

coding(Trie, Found, Code, (system:trie_lookup(Trie, Found, Code) -> true ; pyilp_packs:new_code(Trie, Found, Code))).

:- public new_code/3, measured/3.

new_code(Trie, Found, Code) :-
    (   ground(Found)
    ->  next_code(Trie, Code),
        trie_insert(Trie, Found, Code)
    ;   refuse("a constant came out as an unbound variable. Give every fact a value there", [])
    ).

%   The trie keeps the last code itself, because counting its values would walk all of them.

next_code(Trie, Code) :-
    (   trie_lookup(Trie, last, Last) -> Code is Last+1 ; Code = 0x10000 ),
    (   Code < 0x10000 + 500 000
    ->  trie_update(Trie, last, Code)
    ;   refuse("# stands for more than 500,000 constants, the limit. List some, as in #[a,b], or use a threshold", [])
    ).

%   Python reads the numbers as floats, so the few that are no finite float are clamped.

measured(Number, Code, [Code, Float]) :-
    number(Number),
    (   Number >= 1.0e308
    ->  Float = 1.0e308
    ;   Number > -1.0e308
    ->  (   integer(Number) -> Float = Number ; Float is float(Number) )
    ;   Number =< -1.0e308
    ->  Float = -1.0e308
    ).
