:- module(plain_coverage,
          [ set_examples/2,             % +Keys, -Done
            covered/3,                  % ?Key, :Goal, -Flags
            answers/6                   % ?Key, +Examples, +Each, ?Template, :Goal, -Answers
          ]).

/** <module> Coverage in the plainest way: one whole query at a time, on each of a node's examples
*/

:- meta_predicate
    covered(?, 0, -),
    answers(?, +, +, ?, 0, -).

%!  set_examples(+Keys:list, -Done) is det.

set_examples(Keys, done) :-
    nb_setval(plain_examples, Keys).

%!  covered(?Key, :Goal, -Flags:atom) is det.
%
%   Flags has a letter for each example: y if Goal has a solution there, else n.

covered(Key, Goal, Flags) :-
    nb_getval(plain_examples, Keys),
    findall(Flag, ( member(Key, Keys), ( Goal -> Flag = y ; Flag = n ) ), List),
    atom_chars(Flags, List).

%!  answers(?Key, +Examples, +Each, ?Template, :Goal, -Answers:list) is det.
%
%   The distinct instances of Template: at most Each from an example, and from so many Examples.
%   Both limits may be `infinite`.

answers(Key, Examples, Each, Template, Goal, Answers) :-
    nb_getval(plain_examples, Keys),
    findall(Template, ( limit(Examples, member(Key, Keys)), limit(Each, distinct(Template, Goal)) ), All),
    sort(All, Answers).
