:- module(pyilp_compat,
          [ in_source_module/2,         % +Module, :Goal
            destroy_module/1,           % +Module
            forget_tables/1,            % +Module
            is_imported/1,              % :Head
            fits_in_cells/2,            % +Term, +Cells
            autoload_without_limit/0,
            unlimited/1                 % :Goal
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).

/** <module> What SWI-Prolog offers only through its internals

No other module names one. Each predicate here has a test, so a release that changes them fails there first.
*/

:- meta_predicate
    in_source_module(+, 0),
    is_imported(:),
    unlimited(0).

%!  in_source_module(+Module, :Goal) is semidet.
%
%   Run Goal once, as if a file of Module were being loaded.

in_source_module(Module, Goal) :-
    setup_call_cleanup('$set_source_module'(Old, Module), once(Goal), '$set_source_module'(Old)).

%!  destroy_module(+Module) is det.
%
%   Remove a temporary module. in_temporary_module/3 would do so only at the end of one goal.

destroy_module(Module) :-
    retractall(system:'$load_context_file'(_, Module, _)),
    '$destroy_module'(Module).

%!  forget_tables(+Module) is det.
%
%   abolish_module_tables/1 deletes while it walks the index of tables, which then keeps their keys for good.

forget_tables(Module) :-
    findall(Trie, ( '$tbl_variant_table'(Variants), trie_gen(Variants, Module:_, Trie) ), Tries),
    forall(member(Trie, Tries), '$tbl_destroy_table'(Trie)).

%!  is_imported(:Head) is semidet.
%
%   Unlike predicate_property/2, this does not import the predicate in order to answer.

is_imported(Head) :-
    '$c_current_predicate'(_, Head),
    '$get_predicate_attribute'(Head, imported, _).

%!  fits_in_cells(+Term, +Cells:integer) is semidet.
%
%   Unlike term_size/2, this stops counting at Cells.

fits_in_cells(Term, Cells) :-
    '$term_size'(Term, Cells, _).

%!  autoload_without_limit is det.
%
%   From now on, the autoloader runs under unlimited/1.

autoload_without_limit :-
    wrap_predicate(system:'$undefined_procedure'(_, _, _, _), pyilp, Load, pyilp_compat:unlimited(Load)).

%!  unlimited(:Goal) is semidet.
%
%   A limit or an interrupt that strikes while a library is loaded leaves that library, or the autoloader
%   itself, broken for good. So both wait for Goal, which does not count towards the limit. An inner
%   call_with_inference_limit/3 could only shorten the limit.

unlimited(Goal) :-
    sig_atomic(setup_call_cleanup(suspend_limit(Left), once(Goal), resume_limit(Left))).

suspend_limit(Left) :-
    '$inference_limit'(1 000 000, Deadline),
    set_deadline(0x3fffffffffffffff),
    statistics(inferences, Now),
    % No limit is the largest integer, or from 10.1.10 on an atom.
    (   integer(Deadline), Deadline < 0x3fffffffffffffff
    ->  Inferences is Deadline-Now,
        Left = left(Inferences)
    ;   Left = all(Deadline)
    ).

resume_limit(all(Deadline)) :-
    set_deadline(Deadline).
resume_limit(left(Inferences)) :-
    statistics(inferences, Now),
    Deadline is Now+Inferences+10,
    set_deadline(Deadline).

set_deadline(Deadline) :-
    \+ '$inference_limit_false'(Deadline).
