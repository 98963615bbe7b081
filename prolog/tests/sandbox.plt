:- use_module(library(plunit)).
:- use_module('../store').
:- use_module('../allowed').
:- use_module('../formats').

:- begin_tests(sandbox).

store(Clauses, Module) :-
    gensym(sandbox_test_, Module),
    create_store(Module, 1 000 000, true, _),
    forall(member(Clause, Clauses), add_clause(Module, Clause)).

listed(Head, Kinds) :-
    pyilp_allowed:offers(_, Entries),
    member(Entry, Entries),
    (   Entry = Name/Arity -> true ; functor(Entry, Name, Arity) ),
    allowed(Name, Arity, _, Kinds),
    functor(Head, Name, Arity).

%   What Prolog declares to be a goal must be checked as one.
test(no_goal_passes_as_data, Wrong == []) :-
    findall(Head,
            ( listed(Head, Kinds),
              predicate_property(user:Head, meta_predicate(Spec)),
              arg(Position, Spec, Declared),
              ( integer(Declared) ; memberchk(Declared, [^, //]) ),
              \+ nth1(Position, Kinds, Declared)
            ),
            Wrong).

test(every_allowed_predicate_exists, Missing == []) :-
    findall(Head, ( listed(Head, _), Head \= '|'(_, _), \+ predicate_property(user:Head, visible) ), Missing).

test(a_safe_rule_is_stored_as_it_is, Stored =@= Body) :-
    Body = (q(X, Y), \+ X = Y, findall(Z, member(Z, Y), _), format("~w", [X]), assertz(seen(X))),
    store([(p :- Body)], Module),
    clause(Module:p, Stored).

test(a_checked_rule_reads_as_it_was_written, Clause =@= Rule) :-
    Rule = (p(G) :- q, ( call(G) -> shell(ls) ; true )),
    store([Rule], Module),
    predicate_clause(Module, p/1, Clause).

test(refused, [forall(refused(Goal)), throws(pyilp_forbidden(_))]) :-
    store([(run(G) :- G)], Module),
    call(Module:run(Goal)).

test(refused_in_a_rule, [forall(refused(Goal)), throws(pyilp_forbidden(_))]) :-
    store([(run :- catch(Goal, _, true))], Module),
    call(Module:run).

refused(getenv('HOME', _)).
refused(call(getenv, 'HOME', _)).
refused(call(call, call, call, call, call, call, call, call, call, getenv, 'HOME', _)).
refused(@(true, user)).
refused(user:true).
refused(call_with_depth_limit(true, 5, _)).
refused(retract((user:hook :- _))).
refused('$btree_compare'(_, _, _)).
refused(setof(X, Y^getenv(X, Y), _)).
refused(format("~`-t~@", [true])).
refused(format(stdout, "x", [])).
refused(assertz(user:hook)).
refused(assertz((system:hook :- true))).
refused(assertz('$autoload'(a, b, c))).
refused(assertz(goal_expansion(a, b))).
refused(retractall(pyilp_store:store_option(_, _))).
refused(clause(pyilp_store:noted(_, _), _)).
refused(dynamic(user:hook/1)).
refused(apply:maplist(getenv, [], [])).
refused(exists_source('/etc/passwd')).
refused(pyilp_sandbox:checked(user, true)).

test(no_head_in_another_module, [forall(member(Clause, [(user:p, true => true), ?=>(user:p, true), call(a)])),
                                 throws(pyilp_forbidden(_))]) :-
    store([Clause], _).

test(a_removed_definition_uncovers_nothing, throws(pyilp_forbidden(_))) :-
    store([getenv(a, b), (p :- getenv(_, _))], Module),
    call(Module:p),
    remove_predicate(Module, getenv/2, _),
    call(Module:p).

test(formats, Inert == ["~w ~2f~n", "~`@t~*|", "~~@"]) :-
    include(is_inert_format, ["~w ~2f~n", "~@", "~`@t~*|", "~2:W", "~~@", "~~~@", "~", f(x)], Inert).

:- end_tests(sandbox).
