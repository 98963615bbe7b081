:- module(pyilp_survey,
          [ solutions/4,                % +Module, +Template, +Goal, -Solutions
            answers/8,                  % +Module, +Limit, +Most, +Keys, +Key, +Template, +Goal, -Answers
            facts/4,                    % +Module, +Indicator, +Most, -Rows
            derived_facts/4,            % +Module, +Indicator, +Most, -Rows
            predicates/2,               % +Module, -Predicates
            has_models/2,               % +Module, -Answer
            call_graph/2,               % +Module, -Calls
            natures/3,                  % +Module, +Indicators, -Natures
            other_values/4              % +Module, +Places, +Known, -Values
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(store, [clause_parts/3, guarded/3, noted/2, own_predicate/2, predicate_clause/3, run_user_goal/2]).
:- autoload(library(ordsets), [ord_subtract/3]).
:- autoload(library(solution_sequences), [distinct/2, limit/2]).
:- autoload(goals, [calls/3]).

/** <module> Questions about a loaded knowledge base
*/

%!  solutions(+Module, +Template, +Goal, -Solutions:list) is det.
%
%   As findall/3, within the store's limit and its sandbox.

solutions(Module, Template, Goal, Solutions) :-
    run_user_goal(Module, findall(Template, Goal, Solutions)).

%!  answers(+Module, +Limit, +Most, +Keys:list, +Key, +Template, +Goal, -Answers:list) is det.
%
%   Answers holds, for each of Keys as Key, at most Most distinct instances of Template. This is only a look at the
%   data: where Goal throws or takes over Limit inferences, the list holds those that came before.

answers(Module, Limit, Most, Keys, Key, Template, Goal, Answers) :-
    guarded(Module, Goal, Guarded),
    findall(Found,
            ( member(Key, Keys),
              findall(Template, quick_solution(Limit, limit(Most, distinct(Template, Module:Guarded))), Found)
            ),
            Answers).

quick_solution(Limit, Goal) :-
    catch(call_with_inference_limit(Goal, Limit, Result), Ball, ( Ball == pyilp_interrupt, throw(Ball) )),
    Result \== inference_limit_exceeded.

%!  facts(+Module, +Indicator, +Most:integer, -Rows:list) is det.
%
%   Rows holds the arguments of the predicate's first facts. No rule is run.

facts(Module, Name/Arity, Most, Rows) :-
    length(Arguments, Arity),
    Head =.. [Name|Arguments],
    findall(Arguments, limit(Most, clause(Module:Head, true)), Rows).

%!  derived_facts(+Module, +Indicator, +Most:integer, -Rows:list) is det.
%
%   Rows holds the arguments of the first answers of a predicate with rules. It is empty unless the predicate
%   can be called with no argument given, and then gives ground answers without much work.

derived_facts(Module, Name/Arity, Most, Rows) :-
    length(Arguments, Arity),
    Head =.. [Name|Arguments],
    Limit is 100*Most,
    (   guarded(Module, Head, Guarded),
        quick_solution(Limit, findall(Arguments, limit(Most, Module:Guarded), Found)),
        ground(Found)
    ->  sort(Found, Rows)
    ;   Rows = []
    ).

%!  predicates(+Module, -Predicates:list) is det.
%
%   Predicates holds predicate(Name, Arity, Facts, Rules) for each one of the data set's own.

predicates(Module, Sorted) :-
    findall(predicate(Name, Arity, Facts, Rules),
            ( own_predicate(Module, Name/Arity),
              functor(Head, Name, Arity),
              predicate_property(Module:Head, number_of_clauses(Clauses)),
              predicate_property(Module:Head, number_of_rules(Rules)),
              Facts is Clauses-Rules
            ),
            Predicates),
    sort(Predicates, Sorted).

%!  has_models(+Module, -Answer:boolean) is det.

has_models(Module, Answer) :-
    (   noted(Module, companion(_)) -> Answer = true ; Answer = false ).

%!  call_graph(+Module, -Calls:list) is det.
%
%   Calls holds Caller-Callee for each predicate that a rule calls.

call_graph(Module, Calls) :-
    findall(Caller-Callee, ( calls(Module, Caller, Callee), Callee = _/_ ), Found),
    sort(Found, Calls).

%!  natures(+Module, +Indicators:list, -Natures:list) is det.
%
%   The nature of a predicate says whether the constants in its calls can be collected in one pass:
%
%     - `relation`: it gives the same finite, ground answers however it is called
%     - `equality`: it says that its two arguments are the same
%     - `>=`, `=<`, `>` or `<`: it compares two numbers in that way
%     - `like >=` and so on: it does so for floats only, or for integers only
%     - `other`: anything else

natures(Module, Indicators, Natures) :-
    findall(Nature, ( member(Indicator, Indicators), once(nature(Module, Indicator, Nature)) ), Natures).

nature(_, Name/2, equality) :-
    memberchk(Name, [=, ==]).
nature(_, Name/2, Name) :-
    memberchk(Name, [>=, =<, >, <]).
nature(Module, Indicator, relation) :-
    is_relation(Module, [], Indicator).
nature(Module, Name/2, equality) :-
    own_predicate(Module, Name/2),
    findall(Clause, predicate_clause(Module, Name/2, Clause), [Clause]),
    Head =.. [Name, X, Y],
    Same =.. [Name, X, X],
    member(Form, [Same, (Same :- !), (Head :- X = Y), (Head :- X == Y), (Head :- Y = X), (Head :- Y == X)]),
    Clause =@= Form.
nature(Module, Name/2, Nature) :-
    own_predicate(Module, Name/2),
    only_compares(Module, Name/2),
    member(Kind, [number, float, integer]),
    member(Comparison, [>=, =<, >, <]),
    forall(( sample(Kind, X), sample(Kind, Y) ), agrees(Module:Name, Comparison, X, Y)),
    (   Kind == number -> Nature = Comparison ; atom_concat('like ', Comparison, Nature) ).
nature(_, _, other).

is_relation(Module, Callers, Name/Arity) :-
    own_predicate(Module, Name/Arity),
    \+ memberchk(Name/Arity, Callers),
    \+ noted(Module, tabled(Name/Arity, _)),
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, ssu),
    (   predicate_property(Module:Head, number_of_rules(0))
    ->  \+ ( call(Module:Head), \+ ground(Head) )
    ;   \+ ( predicate_clause(Module, Name/Arity, Clause),
             clause_parts(Clause, Head, Body),
             \+ binds_all(Body, Module, [Name/Arity|Callers], Head)
           )
    ).

%   Every way through Body calls only relations, and these bind all of Head's variables.

binds_all(Body, Module, Callers, Head) :-
    forall(way_through(Body, Literals, []),
           ( forall(member(Literal, Literals),
                    ( callable(Literal),
                      functor(Literal, Name, Arity),
                      is_relation(Module, Callers, Name/Arity)
                    )),
             term_variables(Literals, Bound),
             term_variables(Literals-Head, Bound)
           )).

way_through(Goal, Literals, Rest) :-
    (   Goal == true
    ->  Literals = Rest
    ;   subsumes_term((_, _), Goal)
    ->  Goal = (First, Second),
        way_through(First, Literals, Middle),
        way_through(Second, Middle, Rest)
    ;   subsumes_term((_ ; _), Goal)
    ->  arg(_, Goal, Branch),
        way_through(Branch, Literals, Rest)
    ;   Literals = [Goal|Rest]
    ).

%   The clauses hold nothing but type tests and comparisons of the two arguments, so a few samples show all.
%   A clause for lists, as Aleph's lazy evaluation has, does not apply to numbers.

only_compares(Module, Name/2) :-
    functor(Head, Name, 2),
    forall(( clause(Module:Head, Body), \+ ( arg(_, Head, Argument), compound(Argument) ) ),
           ( \+ ( arg(_, Head, Argument), nonvar(Argument) ), plain_comparison(Body) )).

plain_comparison(Goal) :-
    callable(Goal),
    Goal =.. [Name|Arguments],
    (   memberchk(Name, [',', ;, ->, \+, not, !, true])
    ->  forall(member(Argument, Arguments), plain_comparison(Argument))
    ;   memberchk(Name, [number, float, integer, var, nonvar, ground, >=, =<, >, <, =:=, =, ==]),
        \+ ( member(Argument, Arguments), nonvar(Argument) )
    ).

sample(Kind, Number) :-
    member(Number, [-2, -0.5, 0, 1.5, 3]),
    call(Kind, Number).

agrees(Predicate, Comparison, X, Y) :-
    (   catch(call(Predicate, X, Y), error(_, _), fail)
    ->  call(Comparison, X, Y)
    ;   \+ call(Comparison, X, Y)
    ).

%!  other_values(+Module, +Places:list, +Known:list, -Values:list) is det.
%
%   A place is Value-Goal. Values holds, for each place, found(Count, Others): the number of Known values that
%   occur there, and the others in standard order.

other_values(Module, Places, Known, Values) :-
    sort(Known, Sorted),
    findall(found(Count, Others),
            ( member(Value-Goal, Places),
              guarded(Module, Goal, Guarded),
              findall(Value, Module:Guarded, All),
              sort(All, Distinct),
              ord_subtract(Distinct, Sorted, Others),
              length(Distinct, Total),
              length(Others, Unknown),
              Count is Total-Unknown
            ),
            Values).
