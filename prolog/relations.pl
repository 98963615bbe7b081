:- module(pyilp_relations,
          [ list_relation/8             % +Module, +Limit, +Most, +Inputs, +Input, +Outputs, +Goal, -Reply
          ]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(errors, [refuse/2, within_limit/2]).
:- use_module(store, [guarded/3]).

/** <module> A relation's answers, as text that Python splits into columns
*/

%!  list_relation(+Module, +Limit, +Most, +Inputs:compound, +Input, +Outputs:list, +Goal, -Reply) is det.
%
%   Goal is run with Input bound to each argument of Inputs in turn. Reply is bulk(Text, done). For each
%   solution, Text has a line with the argument's position, from 1, and then a line for each of Outputs.
%   These are in canonical syntax, so equal terms have equal lines, and no term takes two.
%
%   It is an error if all of this takes more than Limit inferences, if there are more than Most
%   solutions, or if an output is left unbound.

list_relation(Module, Limit, Most, Inputs, Input, Outputs, Goal, bulk(Text, done)) :-
    guarded(Module, Goal, Guarded),
    TooMany is Most + 1,
    Solutions = limit(TooMany, ( arg(Position, Inputs, Input), Module:Guarded )),
    within_limit(Limit, findall([Position|Outputs], Solutions, Rows)),
    (   length(Rows, TooMany)
    ->  refuse("it has too many answers", [])
    ;   ground(Rows), acyclic_term(Rows)
    ->  with_output_to(string(Text), write_rows(Rows))
    ;   refuse("it leaves an argument without a value", [])
    ).

write_rows([]).
write_rows([Row|Rows]) :-
    write_lines(Row),
    write_rows(Rows).

write_lines([]).
write_lines([Term|Terms]) :-
    (   number(Term) -> write(Term) ; write_canonical(Term) ),
    nl,
    write_lines(Terms).
