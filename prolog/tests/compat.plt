:- use_module(library(plunit)).
:- use_module(library(lists), [numlist/3]).
:- use_module('../compat').

:- table tabled/1.
tabled(1).

count_to(Last) :- forall(between(1, Last, _), true).

:- begin_tests(compat).

test(source_module, Inside-After == elsewhere-Before) :-
    prolog_load_context(module, Before),
    in_source_module(elsewhere, prolog_load_context(module, Inside)),
    prolog_load_context(module, After).

test(destroyed_module, fail) :-
    gensym(passing, Module),
    set_module(Module:class(temporary)),
    assertz(Module:fact),
    destroy_module(Module),
    current_module(Module).

test(forgotten_tables, fail) :-
    user:tabled(_),
    assertion(current_table(user:tabled(_), _)),
    forget_tables(user),
    current_table(user:tabled(_), _).

test(imported) :-
    is_imported(user:numlist(_, _, _)),
    \+ is_imported(user:count_to(_)),
    \+ is_imported(user:sum_list(_, _)).

test(cells) :-
    numlist(1, 100, List),
    fits_in_cells(List, 1000),
    \+ fits_in_cells(List, 100).

test(no_limit_to_suspend) :-
    unlimited(count_to(2 000 000)),
    count_to(2 000 000).

test(suspended_limit, Result == !) :-
    call_with_inference_limit(unlimited(count_to(10 000)), 1000, Result).

test(resumed_limit, Result == inference_limit_exceeded) :-
    call_with_inference_limit(( unlimited(true), count_to(10 000) ), 1000, Result).

test(autoloading_is_free, Result == !) :-
    autoload_without_limit,
    Goal = vertices([], _),
    call_with_inference_limit(once(Goal), 1000, Result).

:- end_tests(compat).
