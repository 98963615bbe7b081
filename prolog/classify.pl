:- module(pyilp_classify,
          [ see_into/3,                 % +Model, +Data, -Done
            classify/8                  % +Model, +Limit, +Key, +Class, +Goal, +Keys, +OnError, -Answers
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(errors, [error_text/2, within_limit/2]).
:- use_module(store, [check_safe/3, own_predicate/2, predicate_clause/3, remove_predicate/3]).

/** <module> Running a written model on a data set
*/

%!  see_into(+Model, +Data, -Done) is det.
%
%   Let the store Model call the predicates of the store Data. The model's own `dynamic` declarations, which
%   stand in for facts that may be missing, must not hide the facts that are there.

see_into(Model, Data, done) :-
    forall(( own_predicate(Model, Indicator),
             own_predicate(Data, Indicator),
             \+ predicate_clause(Model, Indicator, _)
           ),
           remove_predicate(Model, Indicator, _)),
    add_import_module(Model, Data, start).

%!  classify(+Model, +Limit, +Key, +Class, +Goal, +Keys:list, +OnError, -Answers:list) is det.
%
%   For each of Keys, Answers holds class(Class) or broke(Cause). If OnError is `stop`, it ends at the first
%   of the latter.

classify(Model, Limit, Key, Class, Goal, Keys, OnError, Answers) :-
    drop_enumeration(Model, Goal),
    check_safe(Model, Goal, _),
    findall(Answer,
            ( member(Key, Keys),
              catch(answer(Limit, Model:Goal, Class, Answer), Error, broke(Error, Answer)),
              (   OnError == stop, Answer = broke(_) -> ! ; true )
            ),
            Answers).

%   The keys are given here, so the clause for unbound ones never applies. The sandbox would refuse it.

drop_enumeration(Model, Goal) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    forall(( clause(Model:Head, Body, Reference),
             subsumes_term((\+ ground(_), !, (current_predicate(pyilp_example/_) -> _ ; _), _), Body)
           ),
           erase(Reference)).

answer(Limit, Goal, Class, Answer) :-
    (   within_limit(Limit, Goal)
    ->  (   ground(Class) -> Answer = class(Class) ; Answer = broke('it gave no class') )
    ;   Answer = broke('it gave no answer')
    ).

broke(pyilp_interrupt, _) :-
    !,
    throw(pyilp_interrupt).
broke(Error, broke(Cause)) :-
    error_text(Error, Cause).
