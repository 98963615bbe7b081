:- module(pyilp_server,
          [ serve/4,                    % +Ticket, +Request, -Reply, -Bulk
            start/0,
            interrupt/2                 % +Thread, +Ticket
          ]).
:- use_module(errors, [error_text/2, refuse/2]).
:- use_module(guards, [install_guards/0]).
:- use_module(store,
              [ create_store/4, declare/3, destroy_store/2, hide_predicates/3, protected/3,
                remove_predicate/3, take_notes/3, undefined/3
              ]).
:- use_module(declarations, [declarable/3, forget_declarations/3]).
:- use_module(survey,
              [ answers/8, call_graph/2, derived_facts/4, facts/4, has_models/2, natures/3, other_values/4,
                predicates/2, solutions/4
              ]).
:- autoload(classify, [see_into/3, classify/8]).
:- autoload(columns, [add_columns/4]).
:- autoload(evidence, [facts_about/6, nearby_facts/6]).
:- autoload(export, [export_program/3]).
:- autoload(loader, [load_source/4]).
:- autoload(models, [key_models/4]).
:- autoload(modules, [exported/2]).
:- autoload(packs, [cover/7]).
:- autoload(places, [clause_places/4]).
:- autoload(relations, [list_relation/8]).

/** <module> The one door between Python and Prolog

A request is the text of a goal, which is called with one more argument: the reply. The reply goes back
in canonical syntax. Whatever the goal does, serve/4 succeeds, so the engine is usable after every error.
*/

%!  start is det.
%
%   Prepare the calling thread to serve.

start :-
    set_prolog_gc_thread(false),
    % Each collection visits every atom, so at the usual margin a load takes quadratic time in its atoms.
    set_prolog_flag(agc_margin, 500 000),
    install_guards.

%!  serve(+Ticket:atom, +Request:text, -Reply:string, -Bulk:string) is det.
%
%   Reply is ok(Term), refused(Message, File, Line), forbidden(Message) or `interrupted`. A goal that answers
%   bulk(Numbers, Term) has Numbers written to Bulk, which Python reads without parsing terms.

serve(Ticket, Request, Reply, Bulk) :-
    % No signal is handled during the cleanup, so a repeated interrupt cannot reach the next request.
    catch(setup_call_cleanup(nb_setval(pyilp_ticket, Ticket),
                             once(answer(Request, Reply, Bulk)),
                             nb_setval(pyilp_ticket, none)),
          Error, true),
    (   var(Error)
    ->  true
    ;   failure(Error, Failure),
        canonical(Failure, Reply),
        Bulk = ""
    ).

answer(Request, Reply, Bulk) :-
    release_stacks,
    term_string(Goal, Request, [module(pyilp_server)]),
    (   call(Goal, Answer)
    ->  true
    ;   functor(Goal, Name, _),
        refuse("the engine could not answer the request ~w", [Name])
    ),
    (   cyclic_term(Answer)
    ->  refuse("a rule made a term that contains itself, which cannot be a key, a label or a constant", [])
    ;   nonvar(Answer), Answer = bulk(Numbers, Term)
    ->  format(string(Bulk), "~w", [Numbers])
    ;   Term = Answer,
        Bulk = ""
    ),
    canonical(ok(Term), Reply).

%   A large reply leaves the stacks large and full of garbage, and the next one would double them.

release_stacks :-
    statistics(stack, Bytes),
    (   Bytes > 32_000_000 -> garbage_collect, trim_stacks ; true ).

canonical(Term, Text) :-
    format(string(Text), "~W", [Term, [quoted(true), ignore_ops(true), character_escapes(true)]]).

failure(pyilp_interrupt, interrupted) :- !.
failure(pyilp_refusal(Message, File, Line), refused(Message, File, Line)) :- !.
failure(pyilp_forbidden(Message), forbidden(Message)) :- !.
failure(Error, refused(Message, '', 0)) :-
    error_text(Error, Message).

%!  interrupt(+Thread, +Ticket:atom) is det.
%
%   Abort the request with this Ticket, if Thread is still serving it.

interrupt(Thread, Ticket) :-
    thread_signal(Thread, abandon(Ticket)).

abandon(Ticket) :-
    (   nb_current(pyilp_ticket, Ticket)
    ->  throw(pyilp_interrupt)
    ;   true
    ).
