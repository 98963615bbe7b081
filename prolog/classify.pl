:- module(pyilp_classify,
          [ see_into/3,                 % +Model, +Data, -Done
            classify/8                  % +Model, +Limit, +Key, +Class, +Goal, +Keys, +OnError, -Answers
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(errors, [error_text/2, is_fatal/1, within_limit/2]).
:- use_module(store, [guarded/3, own_predicate/2, predicate_clause/3, remove_predicate/3]).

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
    guarded(Model, Goal, Guarded),
    findall(Answer,
            ( member(Key, Keys),
              catch(answer(Limit, Model:Guarded, Class, Answer), Error, broke(Error, Answer)),
              (   OnError == stop, Answer = broke(_) -> ! ; true )
            ),
            Answers).

answer(Limit, Goal, Class, Answer) :-
    (   within_limit(Limit, Goal)
    ->  (   ground(Class) -> Answer = class(Class) ; Answer = broke('it gave no class') )
    ;   Answer = broke('it gave no answer')
    ).

broke(Error, _) :-
    is_fatal(Error),
    !,
    throw(Error).
broke(Error, broke(Cause)) :-
    error_text(Error, Cause).
