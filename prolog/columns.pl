:- module(pyilp_columns,
          [ add_columns/4               % +Module, +Rows, +Columns, -Done
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(store, [declare/3]).

/** <module> The facts of a table, in bulk

Reading a fact costs more than asserting it. So each constant is read once, and a column is one character per row.
The constants are atoms and numbers, so the sandbox has only each predicate's name to check.
*/

:- thread_local add_cells/3.

%!  add_columns(+Module, +Rows:list, +Columns:list, -Done) is det.
%
%   A column is column(Name, Place, Values, Cells). For each of Rows, the string Cells has a character whose code
%   is the number of an argument of Values. That gives a fact of Name/2, with the row as its argument number Place.
%   A code beyond the last argument gives none.

add_columns(Module, Rows, Columns, done) :-
    forall(member(Column, Columns), add_column(Module, Rows, Column)).

add_column(Module, Rows, column(Name, Place, Values, Cells)) :-
    declare(Module, [Name/2], _),
    (   Place == 1 -> Fact =.. [Name, Row, Value] ; Fact =.. [Name, Value, Row] ),
    % A loop that is compiled for this predicate takes a third less time than one that builds each fact.
    retractall(add_cells(_, _, _)),
    assertz(add_cells([], [], _)),
    assertz(( add_cells([Row|MoreRows], [Code|MoreCodes], All) :-
                  ( arg(Code, All, Value) -> assertz(Module:Fact) ; true ),
                  add_cells(MoreRows, MoreCodes, All) )),
    string_codes(Cells, Codes),
    add_cells(Rows, Codes, Values).
