:- use_module(library(plunit)).
:- use_module('../packs').

shapes:part(1, a, ring).
shapes:part(1, b, box).
shapes:part(1, c, box).
shapes:part(2, a, box).
shapes:size(1, a, 2.5).
shapes:size(2, a, 7).
shapes:size(2, b, large).
shapes:loops(Key) :- Key == 2, shapes:loops(Key).

%   Hits has a 0 before each example.
hits(Key, Marker, Packs, Hits, Table) :-
    cover(shapes, 100000, 1, Key, Marker, [group([1, 2, 3], Packs)], bulk(Bulk, [table(_, Found)])),
    ( string(Bulk) -> string_codes(Bulk, Hits) ; Bulk = [Hits] ),
    msort(Found, Table).

:- begin_tests(packs).

test(flag_hits_once_per_example, Hits == [0, 1, 2, 0, 2, 0]) :-
    hits(K, 0, [pack(true, [flag(1, [part(K, _, ring)]), flag(2, [part(K, _, box)])])], Hits, _).

test(tests_see_the_querys_bindings, Hits == [0, 2, 0, 1, 2, 0]) :-
    hits(K, 0, [pack(part(K, P, box), [flag(1, [size(K, P, _)]), flag(2, [true])])], Hits, _).

test(collected_constants_get_codes,
     Hits-Table == [0, 0x10000, 0, 0x10001, 0]-[v(0x10000, 1, [ring]), v(0x10001, 1, [box])]) :-
    hits(K, 0, [pack(true, [collect(1, [part(K, a, C)], [C])])], Hits, Table).

test(only_numbers_are_measured, Hits == [[0, 0], [1, 2.5], [0, 0], [1, 7], [0, 0]]) :-
    hits(K, [0, 0], [pack(true, [measure(1, [size(K, _, S)], [], S)])], Hits, _).

test(first_answers_stop_early, Table == [v(0x10000, 1, [a])]) :-
    hits(K, 0, [first_answers(1, true, collect(1, [part(K, P, _)], [P]))], _, Table).

test(a_loop_names_its_position, Position == 1) :-
    cover(shapes, 1000, 1, K, 0, [group([1, 2, 3], [pack(true, [flag(1, [loops(K)])])])], trouble(Position, _)).

test(threads_keep_the_order, Hits == [0, 1, 0, 0, 1]) :-
    Packs = [pack(true, [flag(1, [part(K, _, box)])])],
    cover(shapes, 100000, 2, K, 0, [group([1, 3], Packs), group([2], Packs)], bulk(Text, _)),
    string_codes(Text, Hits).

:- end_tests(packs).
