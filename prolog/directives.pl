:- module(pyilp_directives,
          [ run_directive/4,            % +Goal, +Module, +File, +Line
            try_directive/4,            % +Goal, +Module, +File, +Line
            is_special/1,               % +Goal
            conditional/3,              % +Goal, +In, +Module
            is_library/1                % +Spec
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(allowed, [allowed_library/1]).
:- use_module(sandbox, [forbid/2]).
:- use_module(confined, [stored_global/3]).
:- use_module(errors, [at_location/3, refuse/2]).
:- use_module(compat, [unlimited/1]).
:- use_module(goals, [mentions/2]).
:- use_module(modules, [claim_spec/3, enter_module/3, import_as/3, own_goal/3]).
:- use_module(store,
              [ declare/3, is_sandboxed/1, note/2, run_user_goal/2, spec_indicator/2, table_predicate/2,
                take_notes/3
              ]).

/** <module> The directives of a knowledge base

Most are simply run. Those that would reach beyond the data set's module are confined to it, and those that
an exported program needs too are noted as carried(Directive).
*/

%!  run_directive(+Goal, +Module, +File, +Line) is det.
%!  try_directive(+Goal, +Module, +File, +Line) is semidet.
%
%   Where Goal fails, both warn of it.

run_directive(Goal, Module, File, Line) :-
    ignore(try_directive(Goal, Module, File, Line)).

try_directive(Goal, Module, File, Line) :-
    at_location(File, Line, directive(Goal, Module, File, Line)).

directive(Goal, Module, File, Line) :-
    (   nonvar(Goal),
        is_special(Goal)
    ->  once(special(Goal, Module, File, Line))
    ;   own_goal(Module, Goal, Own),
        catch(run_user_goal(Module, Own), pyilp_halt(Name), warn("~w is ignored", [Name], Module, File, Line))
    ->  carry_globals(Module)
    ;   carry_globals(Module),
        warn("the directive ~W failed", [Goal, [quoted(true), max_depth(10)]], Module, File, Line),
        fail
    ).

carry_globals(Module) :-
    take_notes(Module, carried(nb_setval(_, _)), _),
    forall(stored_global(Module, Name, Value), note(Module, carried(nb_setval(Name, Value)))).

%!  is_special(+Goal) is semidet.
%
%   The loader has its own way to carry out this directive.

is_special(Goal) :-
    functor(Goal, Name, Arity),
    functor(General, Name, Arity),
    \+ \+ clause(special(General, _, _, _), _).

warn(Format, Arguments, Module, File, Line) :-
    format(atom(Message), Format, Arguments),
    note(Module, warning(Message, File, Line)).

special(halt, Module, File, Line) :- warn("halt is ignored", [], Module, File, Line).
special(halt(_), Module, File, Line) :- special(halt, Module, File, Line).
special(style_check(_), _, _, _).
special(discontiguous(Specs), Module, _, _) :- declare_each(Specs, Module).
special(multifile(Specs), Module, _, _) :- mark_each(Specs, Module, shared), declare_each(Specs, Module).
special(dynamic(Specs), Module, _, _) :- mark_each(Specs, Module, scratch), declare_each(Specs, Module).
special(thread_local(Specs), Module, File, Line) :- special(dynamic(Specs), Module, File, Line).
special(meta_predicate(_), _, _, _).
special(encoding(_), _, _, _).
special(arithmetic_function(Spec), Module, _, _) :-
    forall(listed(Spec, Name/Arity), note(Module, function(Name/Arity))).
special(initialization(Goal), Module, File, Line) :- note(Module, postponed(File, Line, Goal)).
special(initialization(Goal, When), Module, File, Line) :-
    (   When == main
    ->  warn("the main goal ~q is not run", [Goal], Module, File, Line)
    ;   special(initialization(Goal), Module, File, Line)
    ).
special(table(Specs), Module, _, _) :-
    forall(listed(Specs, Spec),
           ( claim_spec(Module, Spec, Current), table_predicate(Module, Current) )).
special(op(Priority, Type, Names), Module, _, _) :-
    forall(listed(Names, Name),
           ( op(Priority, Type, Module:Name), note(Module, carried(op(Priority, Type, Name))) )).
special(set_prolog_flag(Flag, Value), Module, File, Line) :-
    (   memberchk(Flag, [double_quotes, back_quotes, unknown])
    ->  set_prolog_flag(Module:Flag, Value),
        (   Flag == unknown -> note(Module, carried(set_prolog_flag(Flag, Value))) ; true )
    ;   warn("the flag ~q would affect every data set, and is left as it is", [Flag], Module, File, Line)
    ).
special(module(Name, Exports), Module, File, Line) :-
    enter_module(Module, Name, Exports),
    note(Module, module_file(File)),
    forall(member(op(Priority, Type, Names), Exports), special(op(Priority, Type, Names), Module, File, Line)).
special([Spec|Specs], Module, _, _) :- load_each([Spec|Specs], Module).
special(consult(Specs), Module, _, _) :- load_each(Specs, Module).
special(reconsult(Specs), Module, _, _) :- load_each(Specs, Module).
special(include(Specs), Module, _, _) :- load_each(Specs, Module).
special(ensure_loaded(Specs), Module, _, _) :- load_each(Specs, Module).
special(use_module(Specs), Module, _, _) :- load_each(Specs, Module).
special(reexport(Specs), Module, _, _) :- load_each(Specs, Module).
special(autoload(Specs), Module, _, _) :- load_each(Specs, Module).
special(reexport(Spec, Imports), Module, File, Line) :- special(use_module(Spec, Imports), Module, File, Line).
special(autoload(Spec, Imports), Module, File, Line) :- special(use_module(Spec, Imports), Module, File, Line).
special(use_module(Spec, Imports), Module, _, _) :-
    (   is_library(Spec)
    ->  import_library(use_module(Spec, Imports), Module)
    ;   load_each(Spec, Module),
        (   Imports = except(Named) -> true ; Named = Imports ),
        forall(member(Import as Alias, Named), import_as(Module, Import, Alias))
    ).

%   listed(+Items, -Item) is nondet: a member of a list or a conjunction, without its module.

listed(Items, _) :-
    var(Items),
    !,
    throw(error(instantiation_error, _)).
listed(Items, Item) :-
    is_list(Items),
    !,
    member(Member, Items),
    listed(Member, Item).
listed((First, Second), Item) :- !, listed([First, Second], Item).
listed(_:Items, Item) :- !, listed(Items, Item).
listed(Items as Options, Item as Options) :- !, listed(Items, Item).
listed(Item, Item).

declare_each(Specs, Module) :-
    forall(listed(Specs, Spec), ( claim_spec(Module, Spec, Current), declare(Module, [Current], _) )).

mark_each(Specs, Module, Kind) :-
    forall(listed(Specs, Spec), ( spec_indicator(Spec, Indicator), Mark =.. [Kind, Indicator], note(Module, Mark) )).

load_each(Specs, Module) :-
    forall(listed(Specs, Spec),
           (   is_library(Spec)
           ->  import_library(use_module(Spec), Module)
           ;   load_files(Module:Spec, [pyilp(source)])
           )).

%!  is_library(+Spec) is semidet.

is_library(Spec) :-
    compound(Spec),
    compound_name_arity(Spec, _, 1).

import_library(Directive, Module) :-
    arg(1, Directive, Spec),
    (   Spec == library(aleph)
    ->  true
    ;   (   is_sandboxed(Module), Spec \== library(dcg/basics)
        ->  check_import(Directive, Spec)
        ;   unlimited(Module:Directive)
        ),
        note(Module, carried(Directive))
    ).

%   An import would give a library's predicates names that the sandbox takes for the store's own. So those that
%   are allowed autoload instead. All of dcg/basics is harmless, and it does not autoload.

check_import(Directive, Spec) :-
    (   ground(Spec), Spec = library(Name), allowed_library(Name), \+ mentions(Directive, [(as)/2])
    ->  true
    ;   forbid(calls, Directive)
    ).

%!  conditional(+Directive, +In, +Module) is semidet.
%
%   Act on if/1, elif/1, else/0 or endif/0, by skipping what is not to be loaded.

conditional(if(Condition), In, Module) :-
    (   run_user_goal(Module, Condition)
    ->  true
    ;   skip_branch(In, Module, End),
        (   End = elif(Next) -> conditional(if(Next), In, Module) ; true )
    ).
conditional(elif(_), In, Module) :- skip_to_endif(In, Module).
conditional(else, In, Module) :- skip_to_endif(In, Module).
conditional(endif, _, _).

skip_branch(In, Module, End) :-
    repeat,
    read_term(In, Term, [module(Module), syntax_errors(quiet)]),
    (   Term == end_of_file
    ->  refuse("an :- if has no :- endif", [])
    ;   subsumes_term((:- if(_)), Term)
    ->  skip_to_endif(In, Module),
        fail
    ;   member(End, [elif(_), else, endif]),
        subsumes_term((:- End), Term)
    ->  Term = (:- End)
    ),
    !.

skip_to_endif(In, Module) :-
    skip_branch(In, Module, End),
    (   End == endif -> true ; skip_to_endif(In, Module) ).
