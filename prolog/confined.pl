:- module(pyilp_confined,
          [ confine/1,                  % +Store
            stored_global/3,            % +Store, ?Name, -Value
            forget_globals/1            % +Store
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(errors, [is_fatal/1]).

/** <module> The built-ins that a knowledge base gets in place of Prolog's own

Its catch/3 lets the inference limit and Ctrl-C pass. Once caught, the limit would be off, and a test that loops
would silently count as answered. Its global variables are its own, so two data sets can use the same names.
*/

:- redefine_system_predicate(catch(_, _, _)).

:- meta_predicate
    catch(0, ?, 0),
    catch_with_backtrace(0, ?, 0),
    nb_setval(:, +),
    nb_getval(:, -),
    b_setval(:, +),
    b_getval(:, -),
    nb_current(:, ?).

replaced([catch/3, catch_with_backtrace/3, nb_setval/2, nb_getval/2, b_setval/2, b_getval/2, nb_current/2]).

%!  confine(+Store) is det.
%
%   Make the clauses that Store is yet to get call the versions below.

confine(Store) :-
    replaced(Indicators),
    forall(member(Indicator, Indicators), Store:import(pyilp_confined:Indicator)).

catch(Goal, Catcher, Recovery) :-
    system:catch(Goal, Ball, pyilp_confined:recover(Ball, Catcher, Recovery)).

catch_with_backtrace(Goal, Catcher, Recovery) :-
    catch(Goal, Catcher, Recovery).

:- public recover/3.

recover(Ball, Catcher, Recovery) :-
    (   \+ unstoppable(Ball), Ball = Catcher
    ->  call(Recovery)
    ;   throw(Ball)
    ).

unstoppable(inference_limit_exceeded).
unstoppable(Ball) :- is_fatal(Ball).
unstoppable(pyilp_halt(_)).
% A fault inside a file that is being loaded. To catch it would drop the rest of that file.
unstoppable(pyilp_refusal(_, File, _)) :- File \== ''.

nb_setval(Name, Value) :- global_key(Name, Key), system:nb_setval(Key, Value).
nb_getval(Name, Value) :- global_key(Name, Key), system:nb_getval(Key, Value).
b_setval(Name, Value) :- global_key(Name, Key), system:b_setval(Key, Value).
b_getval(Name, Value) :- global_key(Name, Key), system:b_getval(Key, Value).
nb_current(Store:Name, Value) :- stored_global(Store, Name, Value).

global_key(Store:Name, Key) :-
    atomic_list_concat([Store, Name], :, Key).

% Only at the system level can a name of the standard be exported.
:- replaced(Indicators),
   current_prolog_flag(access_level, Level),
   setup_call_cleanup(set_prolog_flag(access_level, system),
                      forall(member(Indicator, Indicators), export(Indicator)),
                      set_prolog_flag(access_level, Level)).

%!  stored_global(+Store, ?Name, -Value) is nondet.

stored_global(Store, Name, Value) :-
    global_key(Store:'', Prefix),
    system:nb_current(Key, Value),
    atom_concat(Prefix, Name, Key).

%!  forget_globals(+Store) is det.

forget_globals(Store) :-
    findall(Key, ( stored_global(Store, Name, _), global_key(Store:Name, Key) ), Keys),
    forall(member(Key, Keys), nb_delete(Key)).
