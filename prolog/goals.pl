:- module(pyilp_goals,
          [ map_calls/4,                % +Module, :Map, +Body, -NewBody
            body_call/3,                % +Module, +Body, -Indicator
            calls/3                     % +Module, ?Caller, ?Callee
          ]).
:- use_module(store).

/** <module> The calls that a clause body makes, also through meta-predicates
*/

:- meta_predicate map_calls(+, 3, +, -).

%!  map_calls(+Module, :Map, +Body, -NewBody) is det.
%
%   Replace each goal and closure in Body by call(Map, Closure, Extra, New). Extra is the number of arguments
%   that Closure is yet to get. Closure is unbound where the goal is only known at run time.

map_calls(Module, Map, Body, New) :-
    map_closure(Body, 0, Module, Map, New).

map_closure(Closure, Extra, _, Map, New) :-
    var(Closure),
    !,
    call(Map, Closure, Extra, New).
map_closure(Parameters>>Body, Extra, Module, Map, Parameters>>New) :-
    (   nonvar(Parameters), Parameters = _/List -> true ; List = Parameters ),
    is_list(List),
    !,
    length(List, Taken),
    Left is max(0, Extra-Taken),
    map_closure(Body, Left, Module, Map, New).
map_closure(Goal, 0, Module, Map, New) :-
    compound(Goal),
    functor(Goal, Name, Arity),
    \+ own_predicate(Module, Name/Arity),
    predicate_property(Module:Goal, meta_predicate(Spec)),
    !,
    Goal =.. [Name|Arguments],
    Spec =.. [_|Kinds],
    map_arguments(Kinds, Arguments, Module, Map, Mapped),
    New =.. [Name|Mapped].
map_closure(Closure, Extra, _, Map, New) :-
    (   callable(Closure), Closure \= _:_
    ->  call(Map, Closure, Extra, New)
    ;   New = Closure
    ).

map_arguments([], [], _, _, []).
map_arguments([Kind|Kinds], [Argument|Arguments], Module, Map, [New|News]) :-
    map_argument(Kind, Argument, Module, Map, New),
    map_arguments(Kinds, Arguments, Module, Map, News).

map_argument(Extra, Closure, Module, Map, New) :-
    integer(Extra),
    !,
    map_closure(Closure, Extra, Module, Map, New).
map_argument(^, Goal, Module, Map, New) :-
    !,
    (   nonvar(Goal), Goal = Variable^Inner
    ->  New = Variable^NewInner,
        map_argument(^, Inner, Module, Map, NewInner)
    ;   map_closure(Goal, 0, Module, Map, New)
    ).
map_argument(//, Grammar, Module, Map, New) :-
    callable(Grammar),
    functor(Grammar, Name, Visible),
    Arity is Visible+2,
    own_predicate(Module, Name/Arity),
    !,
    call(Map, Grammar, 2, New).
map_argument(_, Argument, _, _, Argument).

%!  body_call(+Module, +Body, -Indicator) is nondet.
%
%   Body calls this predicate. Indicator is `unknown` for a goal that is only known at run time.

body_call(Module, Body, Indicator) :-
    Found = found([]),
    map_calls(Module, collect(Found), Body, _),
    arg(1, Found, Indicators),
    '$member'(Indicator, Indicators).

collect(Found, Closure, Extra, Closure) :-
    (   var(Closure)
    ->  Indicator = unknown
    ;   functor(Closure, Name, Given),
        Arity is Given+Extra,
        Indicator = Name/Arity
    ),
    arg(1, Found, Before),
    setarg(1, Found, [Indicator|Before]).

%!  calls(+Module, ?Caller, ?Callee) is nondet.
%
%   A rule of the data set's predicate Caller calls Callee.

calls(Module, Name/Arity, Callee) :-
    own_predicate(Module, Name/Arity),
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, number_of_rules(0)),
    predicate_clause(Module, Name/Arity, Clause),
    clause_parts(Clause, _, Body),
    Body \== true,
    body_call(Module, Body, Callee).
