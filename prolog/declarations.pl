:- module(pyilp_declarations,
          [ declarable/3,               % +Facts, +Directives, -Done
            declaration_fact/2,         % ?Name, ?Arity
            declaration_directive/2,    % ?Name, ?Arity
            forget_declarations/3       % +Module, +Numbers, -Done
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(store, [noted/2, remove_predicate/3, take_notes/3]).

/** <module> Which facts and directives are declarations
*/

:- dynamic
    declaration_fact/2,
    declaration_directive/2.

%!  declarable(+Facts:list, +Directives:list, -Done) is det.
%
%   Name the predicates that are declarations when they stand as facts, and as directives.

declarable(Facts, Directives, done) :-
    retractall(declaration_fact(_, _)),
    retractall(declaration_directive(_, _)),
    forall(member(Name/Arity, Facts), assertz(declaration_fact(Name, Arity))),
    forall(member(Name/Arity, Directives), assertz(declaration_directive(Name, Arity))).

%!  forget_declarations(+Module, +Numbers:list, -Done) is det.
%
%   A fact that looks like a declaration is also loaded as a fact, since it may be data. Remove those that
%   have turned out to be declarations.

forget_declarations(Module, Numbers, done) :-
    forall(( member(Number, Numbers), noted(Module, reference(Number, Reference)) ),
           forget_clause(Reference)),
    take_notes(Module, reference(_, _), _).

forget_clause(Reference) :-
    clause_property(Reference, predicate(Module:Name/Arity)),
    erase(Reference),
    functor(Head, Name, Arity),
    (   clause(Module:Head, _)
    ->  true
    ;   remove_predicate(Module, Name/Arity, _)
    ).
