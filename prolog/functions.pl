:- module(pyilp_functions,
          [ expand_functions/3          % +Module, +Body, -Expanded
          ]).
:- use_module(library(apply), [foldl/5]).
:- use_module(library(lists), [append/3]).
:- use_module(goals, [map_calls/4]).
:- use_module(store, [noted/2]).

/** <module> The functions that arithmetic_function/1 declares

library(arithmetic) does this by goal expansion, which a store does not get.
*/

%!  expand_functions(+Module, +Body, -Expanded) is det.
%
%   In Expanded, each use of a declared function in arithmetic is a call of its predicate.

expand_functions(Module, Body, Expanded) :-
    (   noted(Module, function(_)) -> map_calls(Module, expand(Module), Body, Expanded) ; Expanded = Body ).

expand(Module, Goal, Extra, Expanded) :-
    (   Extra == 0,
        compound(Goal),
        compound_name_arguments(Goal, Name, [Left, Right]),
        memberchk(Name, [is, <, >, =<, >=, =:=, =\=])
    ->  foldl(evaluated(Module), [Left, Right], Plain, Expanded, Last),
        Last =.. [Name|Plain]
    ;   Expanded = Goal
    ).

%   Goal runs the calls that Plain needs, and then Rest.

evaluated(Module, Expression, Plain, Goal, Rest) :-
    (   callable(Expression)
    ->  Expression =.. [Name|Arguments],
        length(Arguments, Arity),
        (   noted(Module, function(Name/Arity))
        ->  foldl(value(Module), Arguments, Values, Goal, (Call, Rest)),
            append(Values, [Plain], All),
            Call =.. [Name|All]
        ;   foldl(evaluated(Module), Arguments, Parts, Goal, Rest),
            Plain =.. [Name|Parts]
        )
    ;   Plain = Expression,
        Goal = Rest
    ).

value(Module, Expression, Value, Goal, Rest) :-
    evaluated(Module, Expression, Plain, Goal, (Value is Plain, Rest)).
