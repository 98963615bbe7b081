:- module(pyilp_export,
          [ export_program/3            % +Module, +Selection, -Text
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(store, [clause_parts/3, noted/2, own_predicate/2, predicate_clause/3]).
:- use_module(goals, [calls/3]).
:- autoload(library(listing), [portray_clause/3]).

/** <module> A data set as plain Prolog
*/

%!  export_program(+Module, +Selection, -Reply) is det.
%
%   Reply is bulk(Text, done). Text holds the facts and rules, a predicate at a time. Selection is `all`,
%   `unlabelled` or only(Indicators). `all` includes the labels, unless a rule could see them there: the
%   learner never did, so the learned program would behave differently.

export_program(Module, Selection, bulk(Text, done)) :-
    findall(Indicator, selected(Module, Selection, Indicator), Found),
    sort(Found, Indicators),
    with_output_to(string(Text),
                   ( write_header(Selection),
                     forall(early_directive(Module, Directive), write_clause((:- Directive))),
                     forall(member(Indicator, Indicators), write_predicate(Module, Selection, Indicator)),
                     forall(late_directive(Module, Directive), write_clause((:- Directive)))
                   )).

write_header(Selection) :-
    (   Selection == all
    ->  format("% Facts and rules exported by pyilp, as plain Prolog. A learned model runs beside this file.~n")
    ;   true
    ).

selected(Module, Selection, Indicator) :-
    own_predicate(Module, Indicator),
    Indicator \== pyilp_expansion/2,
    (   Selection = only(Indicators) -> memberchk(Indicator, Indicators) ; true ).

early_directive(_, encoding(utf8)).
early_directive(_, style_check([-singleton, -no_effect])).
early_directive(Module, Directive) :-
    noted(Module, carried(Directive)),
    \+ is_late(Directive).

%   Clauses are written under the standard operators, so the user's own come after them.

late_directive(Module, Directive) :-
    noted(Module, carried(Directive)),
    is_late(Directive).

is_late(op(_, _, _)).

write_predicate(Module, Selection, Indicator) :-
    nl,
    write_clause((:- dynamic(Indicator))),
    forall(noted(Module, tabled(Indicator, Spec)), write_clause((:- table(Spec)))),
    (   noted(Module, label_predicate(Indicator))
    ->  write_labels(Module, Selection, Indicator)
    ;   forall(predicate_clause(Module, Indicator, Clause), write_clause(Clause))
    ).

write_labels(Module, Selection, Name/Arity) :-
    (   Selection \== all
    ->  true
    ;   calls(Module, _, Callee),
        ( Callee == Name/Arity ; Callee == unknown )
    ->  format("% These labels are left out, because a rule could see them and the learner did not.~n")
    ;   forall(( noted(Module, hidden(Clause)), clause_parts(Clause, Head, _), functor(Head, Name, Arity) ),
               write_clause(Clause))
    ).

%   portray_clause/3 would write `:- (dynamic p/1).`

write_clause((:- Directive)) :-
    Directive =.. [Name|Arguments],
    Arguments = [_|_],
    !,
    format(":- ~q(", [Name]),
    write_arguments(Arguments),
    format(").~n").
write_clause(Clause) :-
    (   ground(Clause),
        Clause \= (_ :- _)
    ->  write_term(Clause, [quoted(true), module(system), fullstop(true), nl(true)])
    ;   portray_clause(current_output, Clause, [module(system), portray(false)])
    ).

write_arguments([Argument|Rest]) :-
    write_term(Argument, [quoted(true), module(system), priority(999)]),
    (   Rest == [] -> true ; format(", "), write_arguments(Rest) ).
