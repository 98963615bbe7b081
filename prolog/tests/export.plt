:- use_module(library(plunit)).
:- use_module('../store').
:- use_module('../export').

:- begin_tests(export).

%   The terms of an export, without its directives. label/1 is hidden.

exported(Clauses, Selection, Terms) :-
    gensym(export_test_, Module),
    create_store(Module, 100000, false, _),
    forall(member(Clause, Clauses), add_clause(Module, Clause)),
    hide_predicates(Module, [label/1], _),
    export_program(Module, Selection, bulk(Text, done)),
    setup_call_cleanup(open_string(Text, In), findall(Term, clause_in(In, Term), Terms), close(In)).

clause_in(In, Term) :-
    repeat,
    read_term(In, Term, []),
    (   Term == end_of_file -> !, fail ; Term \= (:- _) ).

test(clauses_are_grouped, Terms == [p(2), p(1), q(1)]) :-
    exported([p(2), q(1), p(1)], all, Terms).

test(terms_read_back, Terms =@= Clauses) :-
    Clauses = [p('A b', "text", 'it''s', -(1), - 1, 1.0e10, [a|b], '$VAR'(1)), (q(X, Y) :- \+ X = f(Y, 'B'))],
    exported(Clauses, all, Terms).

test(labels_are_in_a_full_export, Terms == [label(a), p(a)]) :-
    exported([label(a), p(a)], all, Terms).

test(labels_can_be_left_out, Terms == [p(a)]) :-
    exported([label(a), p(a)], unlabelled, Terms).

test(labels_that_a_rule_could_see_are_left_out, Terms =@= [Rule]) :-
    Rule = (p(X) :- label(X)),
    exported([label(a), Rule], all, Terms).

test(a_selection, Terms == [q(1)]) :-
    exported([p(1), q(1)], only([q/1]), Terms).

:- end_tests(export).
