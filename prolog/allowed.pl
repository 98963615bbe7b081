:- module(pyilp_allowed,
          [ allowed/4,                  % +Name, +Arity, -Library, -Kinds
            allowed_library/1           % ?Library
          ]).
:- use_module(library(lists), [member/2]).

/** <module> The built-in and library predicates that sandboxed code may call

None of them reads or writes a file, starts a program, loads code, or sets a flag. Before you add one,
read its source: it must call no goal but those that its kinds declare, and must not print a message, since a
message can hold a goal. Nor may it make a goal fail from outside, as call_with_depth_limit/3 does: the goal could be
a check. library(sandbox) lets both of these through.

Name/Arity takes any arguments. Otherwise each argument has a _kind_:

  - `?`: anything
  - an integer: a goal that is yet to get so many arguments
  - `^`: a goal, as bagof/3 takes it
  - `sink`: a text that is being built, or the process's standard error
  - `format`: a format without `~@` and `~W`, which call goals
  - `clause`, `fact`, `indicators`: those of the knowledge base's own predicates
  - `library`: library(Name)

call/N, lambdas, phrase/2,3, clause/2, retract/1 and consult/1 are sandbox.pl's own business.
guards.pl disarms halt and abort.
*/

%!  allowed(+Name, +Arity, -Library, -Kinds:list) is semidet.
%
%   Kinds is empty if any arguments will do.

allowed(Name, Arity, Library, Kinds) :-
    offers(Library, Entries),
    member(Entry, Entries),
    (   Entry = _/_
    ->  Entry = Name/Arity,
        Kinds = []
    ;   compound_name_arguments(Entry, Name, Kinds),
        length(Kinds, Arity)
    ),
    !.

%!  allowed_library(?Library) is nondet.

allowed_library(Library) :-
    offers(Library, _).

offers(system,
       [ true/0, otherwise/0, fail/0, false/0, !/0, repeat/0, throw/1, halt/0, halt/1, abort/0,
         (0, 0), (0 ; 0), '|'(0, 0), (0 -> 0), (0 *-> 0), (\+ 0), not(0), once(0), ignore(0), forall(0, 0),
         catch(0, ?, 0), catch_with_backtrace(0, ?, 0), call_cleanup(0, 0), setup_call_cleanup(0, 0, 0),
         call_with_inference_limit(0, ?, ?), freeze(?, 0), tnot(0),
         findall(?, 0, ?), findall(?, 0, ?, ?), findnsols(?, ?, 0, ?), bagof(?, ^, ?), setof(?, ^, ?),
         abolish_all_tables/0, garbage_collect/0
       ]).
offers(system,
       [ var/1, nonvar/1, atom/1, number/1, integer/1, float/1, rational/1, rational/3, string/1, atomic/1,
         compound/1, callable/1, is_list/1, is_dict/1, ground/1, cyclic_term/1, acyclic_term/1,
         (=)/2, (\=)/2, (==)/2, (\==)/2, (@<)/2, (@>)/2, (@=<)/2, (@>=)/2, (=@=)/2, (\=@=)/2, (?=)/2, compare/3,
         unify_with_occurs_check/2, subsumes_term/2, unifiable/3,
         (is)/2, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, succ/2, plus/3, between/3, divmod/4,
         float_class/2, nth_integer_root_and_remainder/4,
         functor/3, arg/3, (=..)/2, compound_name_arity/3, compound_name_arguments/3, copy_term/2,
         duplicate_term/2, setarg/3, nb_setarg/3, term_variables/2, numbervars/1, numbervars/3, term_hash/2,
         variant_sha1/2, length/2, memberchk/2, msort/2, sort/2, sort/4, keysort/2,
         get_dict/3, put_dict/3, put_dict/4, del_dict/4, dict_create/3, dict_pairs/3
       ]).
offers(system,
       [ atom_chars/2, atom_codes/2, atom_concat/3, atom_length/2, atom_number/2, atom_string/2, atom_to_term/3,
         atomic_list_concat/2, atomic_list_concat/3, char_code/2, char_type/2, code_type/2, downcase_atom/2,
         upcase_atom/2, name/2, number_chars/2, number_codes/2, number_string/2, split_string/4, string_chars/2,
         string_code/3, string_codes/2, string_concat/3, string_length/2, string_lower/2, string_upper/2,
         sub_atom/5, sub_atom_icasechk/3, sub_string/5, term_string/2, term_to_atom/2,
         text_to_string/2, normalize_space(sink, ?),
         get_time/1, date_time_stamp/2, stamp_date_time/3, format_time(sink, ?, ?), statistics/2, set_random/1
       ]).
offers(system,
       [ nl/0, tab/1, put_char/1, write/1, writeln/1, writeq/1, print/1, write_canonical/1, flush_output/0,
         nl(sink), write(sink, ?), writeln(sink, ?), writeq(sink, ?), flush_output(sink),
         format(format), format(format, ?), format(sink, format, ?), with_output_to(sink, 0)
       ]).
offers(system,
       [ assert(clause), asserta(clause), assertz(clause), retract(fact), retractall(fact), dynamic(indicators),
         nb_setval/2, nb_getval/2, b_setval/2, b_getval/2, nb_current/2,
         current_predicate/1, current_predicate/2, predicate_property/2, current_op/3, current_prolog_flag/2,
         exists_source(library), prolog_load_context/2, file_directory_name/2
       ]).
offers(lists,
       [ append/2, append/3, clumped/2, delete/3, flatten/2, intersection/3, is_set/1, last/2, list_to_set/2,
         max_list/2, max_member/2, max_member(2, ?, ?), member/2, memberchk/2, min_list/2, min_member/2,
         min_member(2, ?, ?), nextto/3, nth0/3, nth0/4, nth1/3, nth1/4, numlist/3, permutation/2, prefix/2,
         proper_length/2, reverse/2, same_length/2, select/3, select/4, selectchk/3, selectchk/4, subset/2,
         subtract/3, sum_list/2, sumlist/2, union/3
       ]).
offers(apply,
       [ convlist(2, ?, ?), exclude(1, ?, ?), include(1, ?, ?), partition(1, ?, ?, ?), partition(2, ?, ?, ?, ?),
         foldl(3, ?, ?, ?), foldl(4, ?, ?, ?, ?), foldl(5, ?, ?, ?, ?, ?), scanl(3, ?, ?, ?),
         maplist(1, ?), maplist(2, ?, ?), maplist(3, ?, ?, ?), maplist(4, ?, ?, ?, ?)
       ]).
offers(aggregate,
       [ aggregate(?, ^, ?), aggregate(?, ?, ^, ?), aggregate_all(?, 0, ?), aggregate_all(?, ?, 0, ?), foreach(0, 0)
       ]).
offers(solution_sequences,
       [ call_nth(0, ?), distinct(0), distinct(?, 0), limit(?, 0), offset(?, 0), order_by(?, 0),
         group_by(?, ?, 0, ?)
       ]).
offers(pairs,
       [ group_pairs_by_key/2, map_list_to_pairs(2, ?, ?), pairs_keys/2, pairs_keys_values/3, pairs_values/2,
         transpose_pairs/2
       ]).
offers(ordsets,
       [ is_ordset/1, list_to_ord_set/2, ord_add_element/3, ord_del_element/3, ord_disjoint/2, ord_empty/1,
         ord_intersect/2, ord_intersection/2, ord_intersection/3, ord_memberchk/2, ord_selectchk/3, ord_seteq/2,
         ord_subset/2, ord_subtract/3, ord_symdiff/3, ord_union/2, ord_union/3, ord_union/4
       ]).
offers(assoc,
       [ assoc_to_keys/2, assoc_to_list/2, assoc_to_values/2, del_assoc/4, empty_assoc/1, gen_assoc/3, get_assoc/3,
         is_assoc/1, map_assoc(1, ?), map_assoc(2, ?, ?),
         list_to_assoc/2, max_assoc/3, min_assoc/3, ord_list_to_assoc/2, put_assoc/4
       ]).
offers(ugraphs,
       [ add_edges/3, add_vertices/3, del_edges/3, del_vertices/3, edges/2, neighbors/3, neighbours/3, reachable/3,
         top_sort/2, transitive_closure/2, transpose_ugraph/2, vertices/2, vertices_edges_to_ugraph/3
       ]).
offers(heaps, [add_to_heap/4, empty_heap/1, get_from_heap/4, heap_size/2, heap_to_list/2, list_to_heap/2]).
offers(rbtrees, [list_to_rbtree/2, rb_empty/1, rb_in/3, rb_insert/4, rb_keys/2, rb_lookup/3, rb_new/1, rb_visit/2]).
offers(nb_set, [add_nb_set/2, add_nb_set/3, empty_nb_set/1, nb_set_to_list/2]).
offers(occurs, [contains_term/2, contains_var/2, free_of_term/2, free_of_var/2, occurrences_of_term/3, sub_term/2]).
offers(terms, [subsumes_chk/2, variant/2]).
offers(sort, [predsort(3, ?, ?)]).
offers(random,
       [maybe/0, maybe/1, random/1, random/3, random_between/3, random_member/2, random_permutation/2]).
offers(error, [domain_error/2, existence_error/2, instantiation_error/1, must_be/2, type_error/2]).
offers(backcomp,
       [checklist(1, ?), concat/3, concat_atom/2, concat_atom/3, string_to_atom/2, string_to_list/2, sublist(1, ?, ?)]).
offers(option, [option/2, option/3]).
offers(dif, [dif/2]).
offers(when, [when(?, 0)]).
offers(gensym, [gensym/2]).
offers(time, [call_with_time_limit(?, 0)]).
offers(yall, []).
offers(tabling, []).
offers(arithmetic, []).
offers(apply_macros, []).
