:- module(pyilp_workers,
          [ on_threads/2                % +Count, :Goals
          ]).
:- use_module(library(lists), [member/2]).

/** <module> Goals on several threads, none of which outlives the call

concurrent/3 leaves its workers running if an interrupt arrives while it hands out the goals.
*/

:- meta_predicate on_threads(+, :).

%!  on_threads(+Count:positive_integer, :Goals:list) is semidet.
%
%   Call each of Goals once, on Count threads. The first in the list that fails or throws decides the outcome.

on_threads(Count, Module:Goals) :-
    setup_call_cleanup(hire(Count, Module, Goals, Crew),
                       collect(Goals, 1, Crew),
                       dismiss(Crew)).

hire(Count, Module, Goals, crew(Jobs, Results, Threads)) :-
    message_queue_create(Jobs),
    message_queue_create(Results),
    submit(Goals, 1, Jobs),
    findall(Thread, ( between(1, Count, _), thread_create(work(Module, Jobs, Results), Thread, []) ), Threads).

submit([], _, _).
submit([Goal|Goals], Number, Jobs) :-
    thread_send_message(Jobs, Number-Goal),
    Next is Number+1,
    submit(Goals, Next, Jobs).

%   Jobs are taken in order, so a worker that stops leaves none undone that is collected before its own.

work(Module, Jobs, Results) :-
    (   thread_get_message(Jobs, Number-Goal, [timeout(0)])
    ->  outcome(Module, Goal, Outcome),
        thread_send_message(Results, Number-Outcome),
        ( Outcome = true(_) -> work(Module, Jobs, Results) ; true )
    ;   true
    ).

outcome(Module, Goal, Outcome) :-
    term_variables(Goal, Bindings),
    catch(( Module:Goal -> Outcome = true(Bindings) ; Outcome = false ), Error, Outcome = threw(Error)).

collect([], _, _).
collect([Goal|Goals], Number, Crew) :-
    Crew = crew(_, Results, _),
    thread_get_message(Results, Number-Outcome),
    (   Outcome = threw(Error)
    ->  throw(Error)
    ;   term_variables(Goal, Bindings),
        Outcome = true(Bindings)
    ),
    Next is Number+1,
    collect(Goals, Next, Crew).

dismiss(crew(Jobs, Results, Threads)) :-
    forall(member(Thread, Threads), stop(Thread)),
    message_queue_destroy(Jobs),
    message_queue_destroy(Results).

%   A rule may catch the interrupt, so it is repeated.

stop(Thread) :-
    (   thread_property(Thread, status(running))
    ->  catch(thread_signal(Thread, throw(pyilp_interrupt)), error(existence_error(_, _), _), true),
        sleep(0.001),
        stop(Thread)
    ;   thread_join(Thread, _)
    ).
