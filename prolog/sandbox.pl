:- module(pyilp_sandbox,
          [ guard_clause/3,             % +Store, +Clause, -Guarded
            guard_query/3,              % +Store, +Goal, -Guarded
            unguard_clause/2,           % +Guarded, -Clause
            checked/2,                  % +Store, +Goal
            check_table/1,              % +Spec
            check_indicator/1,          % +Spec
            forbid/2                    % +Verb, +Culprit
          ]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(occurs), [sub_term/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(allowed, [allowed/4]).
:- use_module(compat, [is_imported/1, unlimited/1]).
:- use_module(formats, [is_inert_format/1]).

/** <module> Running a knowledge base that is not trusted

Sandboxed code may call its own predicates, and those of allowed.pl. A literal that is safe whatever its variables
come to hold is stored as it is, and costs nothing. Any other is wrapped in checked/2, which looks at it when it
runs. So a goal may be built at run time, and a rule that is never called does no harm.

A name is _free_ if neither Prolog nor a library that autoloads has it, so that it can only ever be the knowledge
base's own. Whether a name that is not free has been redefined can change, and is asked when it is called.
*/

%!  guard_clause(+Store, +Clause, -Guarded) is det.
%
%   Guarded is safe to assert in Store.

guard_clause(Store, Clause, Guarded) :-
    (   rule_parts(Clause, Head, Body, Guarded, GuardedBody)
    ->  guard_body(is_safe, Store, Body, GuardedBody)
    ;   Head = Clause,
        Guarded = Clause
    ),
    (   name_arity(Head, Name, Arity), is_taboo(Name, Arity) -> forbid(defines, Head) ; true ).

rule_parts(Rule, Head, Body, New, NewBody) :-
    compound(Rule),
    compound_name_arguments(Rule, Neck, [Head, Body]),
    memberchk(Neck, [:-, =>, ?=>]),
    New =.. [Neck, Head, NewBody].

%!  guard_query(+Store, +Goal, -Guarded) is det.
%
%   Guarded is safe to call in Store during this request. No user's code may hold a reference to Goal.

guard_query(Store, Goal, Guarded) :-
    guard_body(is_safe_in(Store), Store, Goal, Guarded).

is_safe_in(Store, Goal) :-
    (   is_safe(Goal) -> true ; defining_store(Store, Goal, Home), Home == Store ).

%   Only the control constructs are entered: a program may redefine partition/4, say, and pass it data.

guard_body(IsSafe, Store, Body, Guarded) :-
    (   control(Body, Parts, Guarded, GuardedParts)
    ->  guard_each(Parts, IsSafe, Store, GuardedParts)
    ;   ( number(Body) ; call(IsSafe, Body) )       % Prolog says what is wrong with a number
    ->  Guarded = Body
    ;   Guarded = pyilp_sandbox:checked(Store, Body)
    ).

guard_each([], _, _, []).
guard_each([Part|Parts], IsSafe, Store, [Guarded|More]) :-
    guard_body(IsSafe, Store, Part, Guarded),
    guard_each(Parts, IsSafe, Store, More).

control(Body, _, _, _) :- var(Body), !, fail.
control((A, B), [A, B], (C, D), [C, D]).
control((A ; B), [A, B], (C ; D), [C, D]).
control('|'(A, B), [A, B], (C ; D), [C, D]).
control((A -> B), [A, B], (C -> D), [C, D]).
control((A *-> B), [A, B], (C *-> D), [C, D]).
control(\+ A, [A], \+ C, [C]).

%!  unguard_clause(+Guarded, -Clause) is det.
%
%   The rule as it was written.

unguard_clause(Guarded, Clause) :-
    Guarded =.. [Neck|Parts],
    unguard_each(Parts, Plain),             % rule/2 shows a guard as a part of the head
    Clause =.. [Neck|Plain].

unguard_body(Body, Plain) :-
    (   control(Body, Parts, Plain, PlainParts)
    ->  unguard_each(Parts, PlainParts)
    ;   subsumes_term(pyilp_sandbox:checked(_, _), Body)
    ->  Body = _:checked(_, Goal),
        (   var(Goal) -> Plain = call(Goal) ; Plain = Goal )
    ;   Plain = Body
    ).

unguard_each([], []).
unguard_each([Part|Parts], [Plain|More]) :-
    unguard_body(Part, Plain),
    unguard_each(Parts, More).

%   nature(+Goal, -Nature) is semidet.
%
%   Nature is `free`, allowed(Library, Kinds), `call`, `lambda`, `taboo`, or `other`.

:- dynamic known_nature/3.

nature(Goal, Nature) :-
    name_arity(Goal, Name, Arity),
    (   known_nature(Name, Arity, Known)
    ->  true
    ;   unlimited(find_nature(Name, Arity, Known)),
        assertz(known_nature(Name, Arity, Known))
    ),
    Nature = Known.

find_nature(call, Arity, call) :- Arity > 0.
find_nature(>>, Arity, lambda) :- between(2, 9, Arity).
find_nature(Name, Arity, allowed(Library, Kinds)) :- allowed(Name, Arity, Library, Kinds).
find_nature(Name, Arity, taboo) :- is_taboo(Name, Arity).
find_nature(Name, Arity, other) :- functor(Head, Name, Arity), predicate_property(system:Head, visible).
find_nature(_, _, free).

%   The compiler gives these a meaning whoever defines them, or Prolog itself looks them up in a module.

is_taboo(Name, _) :- sub_atom(Name, 0, _, _, $).
is_taboo(call, Arity) :- Arity > 0.
is_taboo((:), 2).
is_taboo((@), 2).
is_taboo((','), 2).
is_taboo((:-), 2).
is_taboo((=>), 2).
is_taboo((?=>), 2).
is_taboo((==>), 2).
is_taboo(term_expansion, 2).
is_taboo(term_expansion, 4).
is_taboo(goal_expansion, 2).
is_taboo(goal_expansion, 4).

name_arity(Goal, Name, Arity) :-
    (   compound(Goal) -> compound_name_arity(Goal, Name, Arity) ; Name = Goal, Arity = 0 ),
    atom(Name).

extended(Closure, Extra, Goal) :-
    nonvar(Closure),
    (   Closure = Module:Inner
    ->  extended(Inner, Extra, Longer),
        Goal = Module:Longer
    ;   name_arity(Closure, Name, Arity),
        (   Arity == 0 -> Given = [] ; compound_name_arguments(Closure, _, Given) ),
        append(Given, Extra, Arguments),
        Goal =.. [Name|Arguments]
    ).

%   is_safe(+Goal) is semidet: whatever its variables come to hold.

is_safe(Goal) :-
    (   is_plain(Goal)
    ->  true
    ;   nature(Goal, Nature),
        Goal =.. [_|Arguments],
        safe_arguments(Nature, Arguments)
    ).

safe_arguments(call, [Closure|Extra]) :-
    extended(Closure, Extra, Goal),
    is_safe(Goal).
safe_arguments(lambda, [Parameters, Body|Extra]) :-
    nonvar(Parameters),
    (   Parameters = _/List -> true ; List = Parameters ),
    is_list(List),
    length(List, Taken),
    length(Extra, Given),
    Left is max(0, Given-Taken),
    safe_argument(Left, Body).
safe_arguments(allowed(_, Kinds), Arguments) :-
    safe_each(Kinds, Arguments).

safe_each([], []).
safe_each([Kind|Kinds], [Argument|Arguments]) :-
    (   Kind == (?) -> true ; nonvar(Argument), once(safe_argument(Kind, Argument)) ),
    safe_each(Kinds, Arguments).

safe_argument(Count, Closure) :-
    integer(Count),
    length(Extra, Count),
    safe_arguments(call, [Closure|Extra]).
safe_argument(^, Goal) :-
    (   Goal = _^Inner -> nonvar(Inner), safe_argument(^, Inner) ; is_safe(Goal) ).
safe_argument(sink, Sink) :-
    name_arity(Sink, Name, Arity),
    memberchk(Name/Arity, [user_error/0, user_output/0, atom/1, string/1, codes/1, codes/2, chars/1, chars/2]).
safe_argument(format, Format) :- atomic(Format), is_inert_format(Format).
safe_argument(clause, Fact) :- nature(Fact, free).
safe_argument(fact, Fact) :- nature(Fact, free).

%   is_plain(+Goal) is semidet: safe even if setarg/3 replaces its arguments.

is_plain(Goal) :-
    nature(Goal, Nature),
    (   Nature == free -> true ; Nature = allowed(_, []) ).

defining_store(Store, Goal, Home) :-
    nature(Goal, Nature),
    \+ memberchk(Nature, [taboo, call]),
    \+ control(Goal, _, _, _),
    predicate_property(Store:Goal, implementation_module(Home)),
    module_property(Home, class(temporary)),
    predicate_property(Home:Goal, dynamic).

%!  checked(+Store, +Goal) is nondet.
%
%   Call Goal in Store, or throw pyilp_forbidden(Message). What is called is a fresh term, since the user's code
%   may hold on to Goal and change it with setarg/3.

checked(Store, Goal) :-
    (   \+ callable(Goal)
    ->  must_be(callable, Goal)
    ;   is_plain(Goal)
    ->  call(Store:Goal)
    ;   defining_store(Store, Goal, Home)
    ->  call(Home:Goal)
    ;   nature(Goal, Nature),
        admitted(Goal, Nature, Store, Admitted)
    ->  call(Admitted)
    ;   forbid(calls, Goal)
    ).

:- public checked/3, checked/4, checked/5, checked/6, checked/7, checked/8, checked/9.

checked(Store, Closure, A) :- checked(Store, call(Closure, A)).
checked(Store, Closure, A, B) :- checked(Store, call(Closure, A, B)).
checked(Store, Closure, A, B, C) :- checked(Store, call(Closure, A, B, C)).
checked(Store, Closure, A, B, C, D) :- checked(Store, call(Closure, A, B, C, D)).
checked(Store, Closure, A, B, C, D, E) :- checked(Store, call(Closure, A, B, C, D, E)).
checked(Store, Closure, A, B, C, D, E, F) :- checked(Store, call(Closure, A, B, C, D, E, F)).
checked(Store, Closure, A, B, C, D, E, F, G) :- checked(Store, call(Closure, A, B, C, D, E, F, G)).

admitted(Library:Goal, _, _, Library:Goal) :-
    nature(Goal, allowed(Home, [])),
    Home == Library,
    Home \== system.
admitted(phrase(Grammar, List), _, Store, checked(Store, phrase(Grammar, List, []))).
admitted(phrase(Grammar, List, Rest), _, Store, ( Start-End = List-Rest, checked(Store, Goal) )) :-
    must_be(nonvar, Grammar),
    dcg_translate_rule((start --> Grammar), (start(Start, End) :- Goal)).
admitted(clause(Head, Body), _, Store, ( clause(Home:Head, Guarded), unguard_body(Guarded, Plain), Body = Plain )) :-
    (   nature(Head, free) -> Home = Store ; defining_store(Store, Head, Home) ).
admitted(retract(Rule), _, Store,
         ( clause(Store:Head, Guarded, Reference), unguard_body(Guarded, Plain), Body = Plain, erase(Reference) )) :-
    subsumes_term((_ :- _), Rule),
    Rule = (Head :- Body),
    admit(fact, Head, Store, _).
admitted(Load, _, Store, load_files(Store:File, [pyilp(source)])) :-
    ( Load = consult(File) ; Load = ensure_loaded(File) ; subsumes_term([_], Load), Load = [File] ),
    ( atom(File) ; string(File) ).
admitted(Call, call, Store, checked(Store, Goal)) :-
    Call =.. [_, Closure|Extra],
    must_be(callable, Closure),
    extended(Closure, Extra, Goal).
admitted(Lambda, lambda, Store, Store:Admitted) :-
    Lambda =.. [>>, Parameters, Body|Extra],
    Admitted =.. [>>, Parameters, pyilp_sandbox:checked(Store, Body)|Extra].
admitted(Goal, allowed(_, Kinds), Store, Store:Admitted) :-
    Goal =.. [Name|Arguments],
    admit_each(Kinds, Arguments, Store, New),
    Admitted =.. [Name|New].

admit_each([], [], _, []).
admit_each([Kind|Kinds], [Argument|Arguments], Store, [New|More]) :-
    admit(Kind, Argument, Store, New),
    !,
    admit_each(Kinds, Arguments, Store, More).

admit(?, Argument, _, Argument).
admit(0, Goal, Store, Guarded) :-
    guard_body(is_plain, Store, Goal, Guarded).
admit(Count, Closure, Store, Guarded) :-
    integer(Count),
    length(Extra, Count),
    (   extended(Closure, Extra, Goal), is_plain(Goal)
    ->  Guarded = Closure
    ;   Guarded = pyilp_sandbox:checked(Store, Closure)
    ).
admit(^, Goal, Store, Guarded) :-
    (   nonvar(Goal), Goal = Variables^Inner
    ->  Guarded = Variables^GuardedInner,
        admit(^, Inner, Store, GuardedInner)
    ;   admit(0, Goal, Store, Guarded)
    ).
admit(sink, Sink, _, Sink) :-
    safe_argument(sink, Sink).
admit(format, Format, _, Text) :-
    text_to_string(Format, Text),
    is_inert_format(Text).
admit(library, Spec, _, library(Name)) :-
    subsumes_term(library(_), Spec),
    arg(1, Spec, Name),
    ground(Name),
    \+ ( sub_term(Part, Name), atomic(Part), sub_atom(Part, _, _, _, '..') ).
admit(clause, Clause, Store, Guarded) :-
    guard_clause(Store, Clause, Guarded),
    (   rule_parts(Clause, Head, _, _, _) -> true ; Head = Clause ),
    admit(fact, Head, Store, _).
admit(fact, Fact, Store, Fact) :-
    must_be(callable, Fact),
    name_arity(Fact, Name, Arity),
    admit(indicators, Name/Arity, Store, _).
admit(indicators, Specs, Store, Indicators) :-
    must_be(ground, Specs),
    findall(Indicator, listed(Specs, Indicator), Indicators),
    forall(member(Indicator, Indicators), make_own(Store, Indicator)).

listed(Specs, Spec) :-
    (   ( Specs = (First, Rest) ; Specs = [First|Rest] )
    ->  ( listed(First, Spec) ; listed(Rest, Spec) )
    ;   Specs \== [],
        Spec = Specs
    ).

%   From here on the name is the store's own, so that no library's predicate is changed.

make_own(Store, Name/Arity) :-
    check_indicator(Name/Arity),
    functor(Head, Name, Arity),
    (   nature(Head, free) -> true ; \+ is_imported(Store:Head), dynamic(Store:Name/Arity) ).

%!  check_indicator(+Spec) is det.
%
%   Spec, as dynamic/1 or table/1 takes it, must name a predicate that a store may define.

check_indicator(Spec) :-
    (   ( Spec = Name/Arity ; Spec = Name//Visible, integer(Visible), Arity is Visible+2 ),
        atom(Name),
        integer(Arity),
        \+ is_taboo(Name, Arity)
    ->  true
    ;   forbid(declares, Spec)
    ).

%!  check_table(+Spec) is det.
%
%   A table's modes may name a predicate that combines two answers, which Prolog calls unchecked.

check_table(Spec) :-
    (   ( Spec = _/_ ; Spec = _//_ )
    ->  check_indicator(Spec)
    ;   name_arity(Spec, Name, Arity),
        check_indicator(Name/Arity),
        \+ ( arg(_, Spec, Mode), compound(Mode), \+ is_plain_mode(Mode) )
    ->  true
    ;   forbid(declares, table(Spec))
    ).

is_plain_mode(Mode) :-
    Mode =.. [Kind, Combiner],
    memberchk(Kind-Arity, [lattice-3, po-2]),
    (   atom(Combiner) -> Name = Combiner ; subsumes_term(_/Arity, Combiner), arg(1, Combiner, Name), atom(Name) ),
    functor(Goal, Name, Arity),
    is_plain(Goal).

%!  forbid(+Verb, +Culprit) is det.
%
%   Stop. Neither the user's catch/3 nor `--on-error fail` gets past this.

forbid(Verb, Culprit) :-
    copy_term_nat(Culprit, Shown),
    numbervars(Shown, 0, _, [singletons(true)]),
    format(atom(Message),
           "it ~w ~W, which the sandbox does not allow. If you trust this code, add --no-sandbox",
           [Verb, Shown, [quoted(true), numbervars(true), max_depth(6)]]),
    throw(pyilp_forbidden(Message)).
