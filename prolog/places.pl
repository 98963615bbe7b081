:- module(pyilp_places,
          [ clause_places/4             % +Module, +Text, +Indicators, -Places
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(goals, [body_call/3]).

/** <module> Where clauses stand in the text of a file

A cleaned copy changes the labels and no other character, so it needs their exact places. Nothing is run here.
*/

%!  clause_places(+Module, +Text, +Indicators:list, -Places:list) is det.
%
%   Read Text under the operators of Module. Places describes, in order, the clauses of the predicates in
%   Indicators, and the directives that are atoms. A span is From-To, in characters.
%
%     - fact(Span, Head, HeadSpan, ArgumentSpans)
%     - rule(Span, Head, HeadSpan, ArgumentSpans, BodySpan, Body), where Body is `loose` if it needs brackets
%       before a goal can be added to it, and `tight` otherwise, with the list of what it calls as argument
%     - directive(Span, Name)

clause_places(Module, Text, Indicators, Places) :-
    setup_call_cleanup(open_string(Text, In),
                       findall(Place, place_in(In, Module, Indicators, Place), Places),
                       close(In)).

%   What does not parse stands in a branch of :- if that the loader skipped.

place_in(In, Module, Indicators, Place) :-
    (   peek_string(In, 2, "#!") -> skip(In, 0'\n) ; true ),
    repeat,
    read_term(In, Term, [module(Module), subterm_positions(Positions), syntax_errors(quiet)]),
    (   Term == end_of_file
    ->  !,
        fail
    ;   arg(1, Positions, From),
        character_count(In, To),
        place(Term, Positions, Module, Indicators, From-To, Place)
    ).

place(Term, Outer, Module, Indicators, Span, Place) :-
    callable(Term),
    bare(Term, Outer, Clause, Positions),
    (   Clause = (:- Name)
    ->  atom(Name),
        Place = directive(Span, Name)
    ;   Clause = (Written :- Body)
    ->  arg(5, Positions, [HeadPositions, BodyPositions]),
        head(Written, HeadPositions, Indicators, Head, HeadSpan, Spans),
        span(BodyPositions, BodySpan),
        body(Module, Body, Kind),
        Place = rule(Span, Head, HeadSpan, Spans, BodySpan, Kind)
    ;   head(Clause, Positions, Indicators, Head, HeadSpan, Spans),
        Place = fact(Span, Head, HeadSpan, Spans)
    ).

%   Without the brackets and the module around it.

bare(Term, parentheses_term_position(_, _, Inner), Bare, Positions) :- !, bare(Term, Inner, Bare, Positions).
bare(_:Term, term_position(_, _, _, _, [_, Inner]), Bare, Positions) :- !, bare(Term, Inner, Bare, Positions).
bare(Term, Positions, Term, Positions).

head(Written, Outer, Indicators, Head, Span, Spans) :-
    bare(Written, Outer, Head, Positions),
    callable(Head),
    functor(Head, Name, Arity),
    memberchk(Name/Arity, Indicators),
    span(Positions, Span),
    (   Positions = term_position(_, _, _, _, Arguments)
    ->  findall(Each, ( member(Argument, Arguments), span(Argument, Each) ), Spans)
    ;   Spans = []
    ).

span(Positions, From-To) :-
    arg(1, Positions, From),
    arg(2, Positions, To).

body(Module, Body, Kind) :-
    findall(Name, body_call(Module, Body, Name/_), Called),
    (   compound(Body),
        compound_name_arity(Body, Operator, 2),
        memberchk(Operator, [;, '|', ->, *->])
    ->  Kind = loose(Called)
    ;   Kind = tight(Called)
    ).
