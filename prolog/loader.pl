:- module(pyilp_loader,
          [ load_source/4               % +Module, +Spec, +Role, -Done
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(compat, [fits_in_cells/2, in_source_module/2]).
:- use_module(errors, [at_location/3, error_text/2, refuse/2]).
:- use_module(store,
              [ add_clause/2, create_store/4, guarded_clause/3, is_sandboxed/1, note/2, noted/2, own_predicate/2,
                run_user_goal/2, store_option/2, take_notes/3
              ]).
:- use_module(declarations, [declaration_directive/2, declaration_fact/2]).
:- use_module(directives, [conditional/3, is_library/1, is_special/1, run_directive/4, try_directive/4]).
:- use_module(functions, [expand_functions/3]).
:- use_module(sandbox, [forbid/2]).
:- use_module(goals, [mentions/2]).
:- use_module(modules, [add_owned/2, as_owner/3, current_owner/2, leave_module/1, own_goal/3, resolve_calls/3]).

/** <module> Reading a knowledge base, clause by clause

consult/1 drops a clause that has a syntax error, lets a later file wipe out an earlier one's predicate, and
loads a file into one module only. This loader does none of that. It also knows ACE's model blocks and
Aleph's example sections, and notes the declarations with their places.

The text of a file comes from Python, through the foreign predicate pyilp_python:source_text/4.

A file's _role_ says what its plain facts are:

  - `data`: facts
  - `mixed`: facts, or declarations if they have a declaration's name
  - `settings`: declarations
  - `pos` or `neg`: examples of that class
*/

:- multifile user:prolog_load_file/2.

user:prolog_load_file(Module:Spec, Options) :-
    store_option(Module, limit(_)),
    (   memberchk(pyilp(source), Options)
    ->  true
    ;   \+ is_library(Spec),
        % The autoloader names a library by its full path.
        \+ ( atom(Spec), current_prolog_flag(home, Home), sub_atom(Spec, 0, _, _, Home) )
    ),
    % If this failed, Prolog would load the file itself.
    (   nb_current(pyilp_role, Role), memberchk(Role, [pos, neg]) -> true ; Role = mixed ),
    (   pyilp_loader:load_source(Module, Spec, Role, _) -> true ; refuse("~q could not be loaded", [Spec]) ).

%!  load_source(+Module, +Spec, +Role, -Done) is det.
%
%   Load a file, unless it has been loaded before. Spec is relative to the file that is being loaded.

load_source(Module, Spec, Role, done) :-
    (   nb_current(pyilp_file, Parent) -> true ; Parent = '' ),
    format(atom(Name), "~w", [Spec]),
    pyilp_python:source_text(Name, Parent, Reply, Text),
    term_string(Found, Reply),
    (   Found = file(File, Absolute)
    ->  open_string(Text, In),
        % The stream has a copy. While a large text stays on the stack, the stack grows to many times its size.
        garbage_collect,
        trim_stacks,
        set_stream(In, file_name(Absolute)),
        setup_call_cleanup(nb_setval(pyilp_file, File),
                           in_source_module(Module, read_source(In, source(Module, File, Role))),
                           ( nb_setval(pyilp_file, Parent), nb_setval(pyilp_role, Role), close(In) ))
    ;   Found = refused(Message, File, Line)
    ->  throw(pyilp_refusal(Message, File, Line))
    ;   true
    ).

read_source(In, Source) :-
    Source = source(Module, File, Role),
    (   peek_string(In, 2, "#!") -> skip(In, 0'\n) ; true ),
    call_cleanup(catch(read_clauses(In, Source, Role), Error, report(Error, File)), forget_routines),
    take_notes(Module, postponed(File, _, _), Postponed),
    forall(member(postponed(_, Line, Goal), Postponed), run_directive(Goal, Module, File, Line)),
    take_notes(Module, module_file(File), Entered),
    forall(member(_, Entered), leave_module(Module)).

report(error(syntax_error(What), Place), File) :-
    compound(Place),
    arg(2, Place, Line),
    integer(Line),
    !,
    error_text(error(syntax_error(What), _), Message),
    throw(pyilp_refusal(Message, File, Line)).
report(Error, File) :-
    current_line(Line),
    at_location(File, Line, throw(Error)).

current_line(Line) :-
    (   source_location(_, Line) -> true ; Line = 0 ).

%   read_clauses(+In, +Source, +State) is det.
%
%   State is a role, or model(Id, Line, Store) inside a model block.

read_clauses(In, Source, State) :-
    arg(1, Source, Module),
    read_term(In, Term, [module(Module)]),
    (   Term == end_of_file
    ->  end_of_source(State, Source)
    ;   nonvar(Term),
        routine(Term, State, Clause),
        fits_in_cells(Term, 20 000)
    ->  assertz(Clause),
        read_clauses(In, Source, State)
    ;   callable(Term)
    ->  check_depth(Term),
        take(Term, In, Source, State, Next),
        read_clauses(In, Source, Next)
    ;   refuse("~q is no fact or rule. A predicate's name starts with a lower-case letter", [Term])
    ).

%   routine(?Fact, ?State, -Clause) is semidet.
%
%   Once a fact has passed every check, the others of its predicate need only be asserted, as Clause. That holds
%   until the file ends, or a directive or a rule changes how they are read.

:- thread_local routine/3.

learn_routine(Term, Module, State) :-
    (   functor(Term, Name, Arity),
        % What is no fact has a symbol for its name, or one of these.
        atom(Name),
        sub_atom(Name, 0, 1, _, Initial),
        char_type(Initial, csymf),
        \+ memberchk(Name, [begin, end, term_expansion]),
        \+ noted(Module, expanding),
        functor(Fact, Name, Arity),
        routine_clause(State, Module, Fact, Pattern, Clause)
    ->  ( routine(Fact, Pattern, _) -> true ; assertz(routine(Fact, Pattern, Clause)) )
    ;   forget_routines
    ).

routine_clause(model(_, _, Store), _, Fact, model(Id, _, _), Store:Staged) :-
    staged_head(Fact, Id, Staged).
routine_clause(Role, Module, Fact, Role, Module:Fact) :-
    (   Role == mixed -> functor(Fact, Name, Arity), \+ declaration_fact(Name, Arity) ; Role == data ),
    \+ current_owner(Module, _).

forget_routines :-
    retractall(routine(_, _, _)).

%   Operators nest without brackets. The reader copes with any depth of them, but assertz/1 would crash.
%   A level takes at least two cells, so small terms need no walk.

check_depth(Term) :-
    (   ( fits_in_cells(Term, 20 000) ; within_depth(Term, 10 000) )
    ->  true
    ;   refuse("operators are nested more than 10,000 deep. Write long data as a list", [])
    ).

within_depth(Term, Depth) :-
    (   \+ compound(Term)
    ->  true
    ;   Depth > 0,
        Inner is Depth-1,
        (   Term = [Head|Tail]
        ->  within_depth(Head, Inner),
            within_depth(Tail, Depth)
        ;   forall(arg(_, Term, Argument), within_depth(Argument, Inner))
        )
    ).

end_of_source(model(Id, Line, _), source(_, File, _)) :-
    !,
    at_location(File, Line, refuse("begin(model(~q)) is never closed. Add end(model(~q))", [Id, Id])).
end_of_source(_, _).

take((:- Goal), In, Source, State, Next) :- !, forget_routines, take_directive(Goal, In, Source, State, Next).
take((?- Goal), In, Source, State, Next) :- !, forget_routines, take_directive(Goal, In, Source, State, Next).
take(begin(model(Id)), _, Source, State, Next) :- !, begin_model(Id, Source, State, Next).
take(end(model(Id)), _, Source, State, Role) :- !, end_model(Id, State), arg(3, Source, Role).
take(begin(background), _, _, State, State) :- !.
take(end(background), _, _, State, State) :- !.
take(Term, In, Source, State, Next) :-
    arg(1, Source, Module),
    (   noted(Module, expanding),
        run_user_goal(Module, pyilp_expansion(Term, Result))
    ->  copy_term_nat(Result, Expanded),
        (   is_list(Expanded) -> Terms = Expanded ; Terms = [Expanded] ),
        take_expanded(Terms, In, Source, State, Next)
    ;   take_clause(Term, Source, State),
        learn_routine(Term, Module, State),
        Next = State
    ).

take_expanded([], _, _, State, State).
take_expanded([Term|Terms], In, Source, State, Last) :-
    (   Term = (:- Goal)
    ->  take_directive(Goal, In, Source, State, Next)
    ;   take_clause(Term, Source, State),
        Next = State
    ),
    take_expanded(Terms, In, Source, Next, Last).

take_clause((Head --> Body), Source, State) :-
    !,
    dcg_translate_rule((Head --> Body), Rule),
    take_clause(Rule, Source, State).
take_clause((Head :- Body), Source, State) :- !, take_rule(Head, (:-), Body, Source, State).
take_clause((Head => Body), Source, State) :- !, take_rule(Head, (=>), Body, Source, State).
take_clause(Owner:Clause, Source, State) :-
    !,
    arg(1, Source, Module),
    (   callable(Clause)
    ->  as_owner(Module, Owner, take_clause(Clause, Source, State))
    ;   refuse("~q is no fact or rule", [Owner:Clause])
    ).
take_clause([File|Files], _, _) :-
    !,
    refuse("~q is a list, not a fact. To load files, write :- before it", [[File|Files]]).
take_clause((First, _), _, _) :-
    !,
    refuse("~q is followed by a comma. End a fact with a full stop", [First]).
take_clause(term_expansion(From, To), Source, State) :-
    !,
    take_rule(term_expansion(From, To), (:-), true, Source, State).
take_clause(Fact, Source, State) :-
    check_head(Fact),
    (   functor(Fact, '.', 2)
    ->  refuse("two clauses have run together. Put a space after the full stop", [])
    ;   take_fact(State, Fact, Source)
    ).

check_head(Head) :-
    compound(Head),
    compound_name_arity(Head, Name, Arity),
    (   Arity == 0
    ->  refuse("~q has no arguments. Leave out the brackets", [Head])
    ;   memberchk(Name, [[], '[]', ''])
    ->  refuse("~q cannot be the name of a predicate. Start it with a lower-case letter", [Name])
    ).
check_head(_).

take_fact(data, Fact, source(Module, _, _)) :-
    add_owned(Module, Fact).
take_fact(mixed, Fact, Source) :-
    functor(Fact, Name, Arity),
    (   declaration_fact(Name, Arity)
    ->  note_declaration(Fact, mixed, Source)
    ;   arg(1, Source, Module),
        add_owned(Module, Fact)
    ).
take_fact(settings, Fact, Source) :-
    note_declaration(Fact, settings, Source).
take_fact(pos, Fact, Source) :- note_example(pos, Fact, Source).
take_fact(neg, Fact, Source) :- note_example(neg, Fact, Source).
take_fact(model(Id, _, Store), Fact, _) :-
    staged_head(Fact, Id, Staged),
    assertz(Store:Staged).

take_rule(Head, _, _, _, _) :-
    check_head(Head),
    \+ callable(Head),
    !,
    refuse("~q cannot be the head of a rule", [Head]).
take_rule(Owner:Head, Neck, Body, Source, State) :-
    !,
    arg(1, Source, Module),
    own_goal(Module, Body, Own),
    as_owner(Module, Owner, take_rule(Head, Neck, Own, Source, State)).
take_rule(false, _, _, source(Module, File, _), _) :-
    !,
    current_line(Line),
    note(Module, warning('a constraint (false :- ...) has no meaning for a tree, and is left out', File, Line)).
take_rule(Head, _, _, source(Module, File, _), _) :-
    functor(Head, Name, Arity),
    memberchk(Name/Arity, [goal_expansion/2, goal_expansion/4, term_expansion/4]),
    !,
    current_line(Line),
    format(atom(Message), "~q is not applied", [Name/Arity]),
    note(Module, warning(Message, File, Line)).
take_rule(Head, Neck, Written, source(Module, _, _), State) :-
    plain_body(Module, Written, Body),
    Rule =.. [Neck, Head, Body],
    (   State = model(Id, _, _)
    ->  note(Module, model_rule(Id, Rule))
    ;   memberchk(State, [pos, neg])
    ->  refuse("an example must be a fact, not a rule", [])
    ;   Head = term_expansion(From, To)
    ->  % Under its own name Prolog would apply it to libraries too, and run what it gives.
        Renamed =.. [Neck, pyilp_expansion(From, To), Body],
        add_clause(Module, Renamed),
        note(Module, expanding)
    ;   add_owned(Module, Rule)
    ).

%   Without qualified calls, declared functions, and the functional notation on dicts.

plain_body(Module, Written, Body) :-
    (   \+ mentions(Written, ['.'/2])
    ->  Expanded = Written
    ;   is_sandboxed(Module)
    ->  forbid('calls a function on a dict in', Written)
    ;   expand_goal(Written, Expanded)
    ),
    resolve_calls(Module, Expanded, Resolved),
    expand_functions(Module, Resolved, Body).

note_declaration(Term, Kind, source(Module, File, _)) :-
    current_line(Line),
    flag(pyilp_declaration, Number, Number+1),
    note(Module, declaration(Number, Kind, File, Line, Term)),
    (   Kind \== directive,
        guarded_clause(Module, Term, Clause),
        catch(assertz(Module:Clause, Reference), error(permission_error(_, _, _), _), fail)
    ->  note(Module, reference(Number, Reference))
    ;   true
    ).

note_example(Class, Fact, source(Module, File, _)) :-
    current_line(Line),
    note(Module, example(Class, Fact, File, Line)).

%   The facts of models wait in a companion store, with the model's id as their first argument. Their names
%   get a prefix there, because `length(5)` and its id would make the built-in length/2.

:- dynamic staged_name/2.

staged_head(Fact, Id, Staged) :-
    Fact =.. [Name|Arguments],
    (   staged_name(Name, Prefixed)
    ->  true
    ;   atom_concat('model ', Name, Prefixed),
        assertz(staged_name(Name, Prefixed))
    ),
    Staged =.. [Prefixed, Id|Arguments].

begin_model(_, Source, model(Open, Line, _), _) :-
    !,
    end_of_source(model(Open, Line, _), Source).
begin_model(Id, source(Module, _, _), _, model(Id, Line, Store)) :-
    current_line(Line),
    (   noted(Module, companion(Store))
    ->  true
    ;   atom_concat(Module, '_models', Store),
        create_store(Store, 1, true, _),
        dynamic(Store:model/2),
        note(Module, companion(Store))
    ),
    (   \+ ground(Id)
    ->  refuse("a model's id cannot be a variable. Start it with a lower-case letter, or quote it", [])
    ;   call(Store:model(Id, Before))
    ->  refuse("there is a model ~q already, begun on line ~d. Give each model its own id", [Id, Before])
    ;   assertz(Store:model(Id, Line))
    ).

end_model(Id, State) :-
    (   State = model(Open, Line, _)
    ->  (   Open == Id
        ->  true
        ;   refuse("end(model(~q)) does not match begin(model(~q)) on line ~d", [Id, Open, Line])
        )
    ;   refuse("end(model(~q)) has no begin(model(~q)) before it", [Id, Id])
    ).

take_directive(Goal, _, _, _, _) :-
    \+ callable(Goal),
    !,
    refuse("~q is no directive", [Goal]).
take_directive(_, _, _, State, _) :-
    % A file that is loaded among examples holds examples too.
    nb_setval(pyilp_role, State),
    fail.
take_directive(Goal, _, source(_, _, Role), _, Next) :-
    section(Goal, Role, Next),
    !.
take_directive((First, Second), _, Source, State, State) :-
    Source = source(Module, _, _),
    findall(Part, conjunct((First, Second), Part), Parts),
    \+ ( member(Part, Parts), ( var(Part) ; memberchk(Part, [fail, false, !]) ) ),
    once(( member(Own, Parts), ( is_special(Own) ; is_declaration(Module, Own) ) )),
    !,
    ignore(take_parts((First, Second), Source)).
take_directive(Goal, _, Source, State, State) :-
    arg(1, Source, Module),
    is_declaration(Module, Goal),
    !,
    note_declaration(Goal, directive, Source).
take_directive(Goal, _, _, model(_, _, _), _) :-
    memberchk(Goal, [[_|_], consult(_), ensure_loaded(_), include(_)]),
    \+ mentions(Goal, [library/1]),
    !,
    refuse("a file that is loaded here would count as background knowledge. Write the model's facts in its block", []).
take_directive(Goal, In, source(Module, File, _), State, State) :-
    current_line(Line),
    (   conditional(Goal, In, Module)
    ->  true
    ;   State == neg,
        \+ predicate_property(system:Goal, visible)
    ->  % Older files write a negative example as a denial.
        note(Module, example(neg, Goal, File, Line))
    ;   run_directive(Goal, Module, File, Line)
    ).

conjunct(Goal, Part) :-
    (   subsumes_term((_, _), Goal) -> arg(_, Goal, Side), conjunct(Side, Part) ; Part = Goal ).

take_parts(Goal, Source) :-
    Source = source(Module, File, _),
    (   Goal = (First, Second)
    ->  take_parts(First, Source),
        take_parts(Second, Source)
    ;   is_declaration(Module, Goal)
    ->  note_declaration(Goal, directive, Source)
    ;   current_line(Line),
        try_directive(Goal, Module, File, Line)
    ).

%   A rule of the user's own, such as show/1, is simply called.

is_declaration(Module, Goal) :-
    functor(Goal, Name, Arity),
    declaration_directive(Name, Arity),
    \+ ( \+ declaration_fact(Name, Arity), own_predicate(Module, Name/Arity) ).

section(begin_in_pos, _, pos).
section(begin_in_neg, _, neg).
section(begin_bg, Role, Role).
section(end_in_pos, Role, Role).
section(end_in_neg, Role, Role).
section(end_bg, Role, Role).
