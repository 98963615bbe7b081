:- module(pyilp_formats,
          [ is_inert_format/1           % +Format
          ]).

/** <module> Formats that call no goal
*/

%!  is_inert_format(+Format) is semidet.
%
%   Format is text whose directives all just write. `~@` calls its argument, and so can the options of `~W`.

is_inert_format(Format) :-
    catch(text_to_string(Format, Text), error(_, _), fail),
    string_chars(Text, Characters),
    inert(Characters).

inert([]).
inert([Character|Rest]) :-
    (   Character == (~) -> directive(Rest) ; inert(Rest) ).

directive(['`', _|Rest]) :-
    !,
    directive(Rest).
directive([Character|Rest]) :-
    (   sub_atom('0123456789*:', _, 1, _, Character)
    ->  directive(Rest)
    ;   sub_atom('acdDeEfgGiIknNpqrRstw|+~', _, 1, _, Character)
    ->  inert(Rest)
    ).
