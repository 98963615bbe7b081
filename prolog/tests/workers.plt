:- use_module('../workers').
:- set_prolog_gc_thread(false).

:- begin_tests(workers).

test(bindings_come_back, [A, B, C] == [2, 4, 6]) :-
    on_threads(2, [A is 1+1, B is 2+2, C is 3+3]).

test(failure, fail) :-
    on_threads(2, [true, fail, true]).

test(the_first_error_in_the_list_wins, throws(first)) :-
    on_threads(2, [(sleep(0.05), throw(first)), throw(second)]).

test(an_error_stops_endless_goals, After == Before) :-
    statistics(threads, Before),
    catch(on_threads(2, [throw(stop), (repeat, fail)]), stop, true),
    statistics(threads, After).

% The first worker interrupts at once, while there are many goals to hand out.
test(an_early_interrupt_leaves_no_thread, After == Before) :-
    thread_self(Me),
    findall((repeat, fail), between(1, 20000, _), Endless),
    statistics(threads, Before),
    catch(on_threads(2, [thread_signal(Me, throw(stop))|Endless]), stop, true),
    statistics(threads, After).

:- end_tests(workers).
