:- module(pyilp_goals,
          [ map_calls/4,                % +Module, :Map, +Body, -NewBody
            map_closure/5,              % +Module, :Map, +Closure, +Extra, -NewClosure
            map_clause/4,               % +Module, :Map, +Clause, -NewClause
            closure_indicator/3,        % +Closure, +Extra, -Indicator
            body_call/3,                % +Module, +Body, -Indicator
            calls/3,                    % +Module, ?Caller, ?Callee
            mentions/2                  % +Term, +Indicators
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(store, [clause_parts/3, own_predicate/2, predicate_clause/3, protected/3]).

/** <module> The calls that a clause body makes, also through meta-predicates
*/

:- meta_predicate
    map_calls(+, 3, +, -),
    map_closure(+, 3, +, +, -),
    map_clause(+, 3, +, -).

%!  map_calls(+Module, :Map, +Body, -NewBody) is det.
%!  map_closure(+Module, :Map, +Closure, +Extra, -NewClosure) is det.
%
%   Replace each goal and closure by call(Map, Closure, Extra, New). Extra is the number of arguments that
%   Closure is yet to get. Closure is unbound where the goal is only known at run time, and a qualified one is
%   handed over whole. A clause that is asserted, retracted or looked up counts as a call too.

map_calls(Module, Map, Body, New) :-
    map_closure(Module, Map, Body, 0, New).

map_closure(_, Map, Closure, Extra, New) :-
    ( var(Closure) ; Closure = _:_ ),
    !,
    call(Map, Closure, Extra, New).
map_closure(Module, Map, Parameters>>Body, Extra, Parameters>>New) :-
    (   nonvar(Parameters), Parameters = _/List -> true ; List = Parameters ),
    is_list(List),
    !,
    length(List, Taken),
    Left is max(0, Extra-Taken),
    map_closure(Module, Map, Body, Left, New).
map_closure(Module, Map, Goal, 0, New) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, Arguments),
    length(Arguments, Arity),
    \+ own_predicate(Module, Name/Arity),
    argument_kinds(Module, Goal, Kinds),
    !,
    map_arguments(Kinds, Arguments, Module, Map, Mapped),
    Inner =.. [Name|Mapped],
    (   memberchk(clause, Kinds) -> call(Map, Inner, 0, New) ; New = Inner ).
map_closure(_, Map, Closure, Extra, New) :-
    (   callable(Closure)
    ->  call(Map, Closure, Extra, New)
    ;   New = Closure
    ).

argument_kinds(_, Goal, [clause]) :-
    Goal =.. [Name, _],
    memberchk(Name, [assert, asserta, assertz, retract, retractall]).
argument_kinds(_, clause(_, _), [clause, ?]).
argument_kinds(Module, Goal, Kinds) :-
    predicate_property(Module:Goal, meta_predicate(Spec)),
    Spec =.. [_|Kinds],
    member(Kind, Kinds),
    ( integer(Kind) ; Kind == (^) ; Kind == (//) ).

map_arguments([], [], _, _, []).
map_arguments([Kind|Kinds], [Argument|Arguments], Module, Map, [New|News]) :-
    map_argument(Kind, Argument, Module, Map, New),
    map_arguments(Kinds, Arguments, Module, Map, News).

map_argument(Extra, Closure, Module, Map, New) :-
    integer(Extra),
    !,
    map_closure(Module, Map, Closure, Extra, New).
map_argument(^, Goal, Module, Map, New) :-
    !,
    (   nonvar(Goal), Goal = Variable^Inner
    ->  New = Variable^NewInner,
        map_argument(^, Inner, Module, Map, NewInner)
    ;   map_calls(Module, Map, Goal, New)
    ).
map_argument(//, Grammar, Module, Map, New) :-
    (   nonvar(Grammar), Grammar = _:_
    ;   closure_indicator(Grammar, 2, Indicator), \+ protected(Module, [Indicator], [_]), \+ is_list(Grammar)
    ),
    !,
    call(Map, Grammar, 2, New).
map_argument(clause, Clause, Module, Map, New) :-
    callable(Clause),
    !,
    map_clause(Module, Map, Clause, New).
map_argument(_, Argument, _, _, Argument).

%!  map_clause(+Module, :Map, +Clause, -NewClause) is det.
%
%   As map_calls/4, for a clause's head and body.

map_clause(Module, Map, Clause, New) :-
    (   Clause = (Head :- Body)
    ->  New = (NewHead :- NewBody)
    ;   Clause = (Head, Guard => Body)
    ->  New = (NewHead, NewGuard => NewBody),
        map_calls(Module, Map, Guard, NewGuard)
    ;   Clause = (Head => Body)
    ->  New = (NewHead => NewBody)
    ;   Head = Clause,
        New = NewHead
    ),
    (   var(Head) -> NewHead = Head ; call(Map, Head, 0, NewHead) ),
    (   var(Body) -> NewBody = Body ; map_calls(Module, Map, Body, NewBody) ).

%!  closure_indicator(+Closure, +Extra, -Indicator) is semidet.
%
%   The predicate that Closure calls with Extra more arguments. Fails if it is unbound or qualified.

closure_indicator(Closure, Extra, Name/Arity) :-
    callable(Closure),
    Closure \= _:_,
    functor(Closure, Name, Given),
    Arity is Given+Extra.

%!  body_call(+Module, +Body, -Indicator) is nondet.
%
%   Body calls this predicate. Indicator is `unknown` for a goal that is only known at run time.

body_call(Module, Body, Indicator) :-
    Found = found([]),
    map_calls(Module, collect(Found), Body, _),
    arg(1, Found, Indicators),
    member(Indicator, Indicators).

collect(Found, Closure, Extra, Closure) :-
    (   ( var(Closure) -> Indicator = unknown ; closure_indicator(Closure, Extra, Indicator) )
    ->  arg(1, Found, Before),
        setarg(1, Found, [Indicator|Before])
    ;   true
    ).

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

%!  mentions(+Term, +Indicators:list) is semidet.
%
%   Term holds a compound with one of these names and arities. Unlike body_call/3, this loads no library.

mentions(Term, Indicators) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    (   memberchk(Name/Arity, Indicators)
    ->  true
    ;   Arity == 2
    ->  arg(1, Term, Left),
        arg(2, Term, Right),
        (   mentions(Left, Indicators) -> true ; mentions(Right, Indicators) )
    ;   arg(_, Term, Argument),
        mentions(Argument, Indicators)
    ->  true
    ).
