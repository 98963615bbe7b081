:- use_module(library(plunit)).
:- use_module('../store').
:- use_module('../declarations').
:- use_module('../loader').

%   In place of Python, which reads the files.

:- dynamic text/1.

pyilp_python:source_text(_, _, "file(task, task)", Text) :-
    text(Text).

:- begin_tests(loader).

loaded(Text, Role, Module) :-
    gensym(loader_test_, Module),
    create_store(Module, 100000, false, _),
    declarable([rmode/1], [modeh/2], _),
    setup_call_cleanup(assertz(user:text(Text), Reference), load_source(Module, task, Role, _), erase(Reference)).

test(declarations_are_noted_with_their_lines, Found == [2-rmode(p), 3-modeh(1, q)]) :-
    loaded("p.\nrmode(p).\n:- modeh(1, q).", mixed, Module),
    findall(Line-Term, noted(Module, declaration(_, _, task, Line, Term)), Found).

test(data_holds_no_declarations, fail) :-
    loaded("rmode(p).", data, Module),
    noted(Module, declaration(_, _, _, _, _)).

test(examples_stay_out_of_the_background, Found == [pos-f(a), neg-f(b)]) :-
    loaded("f(a).\n:- begin_in_neg.\nf(b).", pos, Module),
    \+ own_predicate(Module, f/1),
    findall(Class-Fact, noted(Module, example(Class, Fact, _, _)), Found).

test(a_syntax_error_has_a_place, throws(pyilp_refusal(_, task, 2))) :-
    loaded("p(1).\np(x y).", data, _).

test(an_open_model_is_refused_where_it_begins, throws(pyilp_refusal(_, task, 2))) :-
    loaded("p.\nbegin(model(a)).\nq.\nr.", mixed, _).

test(an_end_must_match_its_begin, throws(pyilp_refusal(_, task, 2))) :-
    loaded("begin(model(a)).\nend(model(b)).", mixed, _).

test(later_facts_of_a_predicate_follow_its_section, Facts-Examples == [a, b, e]-[c, d]) :-
    loaded("f(a).\nf(b).\n:- begin_in_pos.\nf(c).\nf(d).\n:- end_in_pos.\nf(e).", mixed, Module),
    findall(X, Module:f(X), Facts),
    findall(X, noted(Module, example(pos, f(X), _, _)), Examples).

test(later_facts_of_a_predicate_are_expanded, Facts == [a, b, changed, d, changed]) :-
    loaded("f(a).\nf(b).\nterm_expansion(f(c), f(changed)).\nf(c).\nf(d).\nf(c).", mixed, Module),
    findall(X, Module:f(X), Facts).

test(later_facts_of_a_predicate_go_to_their_model, Staged-Shared == [m-2, n-3]-[1, 4]) :-
    loaded("f(1). begin(model(m)). f(2). end(model(m)). begin(model(n)). f(3). end(model(n)). f(4).", mixed, Module),
    noted(Module, companion(Store)),
    findall(Id-X, Store:'model f'(Id, X), Staged),
    findall(X, Module:f(X), Shared).

test(every_declaration_of_a_predicate_is_noted, Count == 3) :-
    loaded("rmode(p).\nrmode(q).\nrmode(r).", mixed, Module),
    aggregate_all(count, noted(Module, declaration(_, _, _, _, _)), Count).

:- end_tests(loader).
