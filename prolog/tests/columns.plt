:- use_module(library(plunit)).
:- use_module('../store').
:- use_module('../columns').

:- begin_tests(columns).

added(Rows, Columns, Module) :-
    gensym(columns_test_, Module),
    create_store(Module, 1000, true, _),
    add_columns(Module, Rows, Columns, _).

test(a_code_beyond_the_values_gives_no_fact, Found == [a-blue, c-red]) :-
    added([a, b, c], [column(colour, 1, v(red, blue), "\2\\3\\1\")], Module),
    findall(Row-Value, Module:colour(Row, Value), Found).

test(the_row_can_come_second, Found == [ann-1, ann-2]) :-
    added([1, 2], [column(has_pet, 2, v(ann), "\1\\1\")], Module),
    findall(Owner-Pet, Module:has_pet(Owner, Pet), Found).

test(an_empty_column_fails, fail) :-
    added([], [column(colour, 1, v(), "")], Module),
    Module:colour(_, _).

:- end_tests(columns).
