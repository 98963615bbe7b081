from pyilp.logic.branches import with_semi_joins
from pyilp.logic.goals import once
from pyilp.logic.terms import Struct, Var, conjunction
from pyilp.logic.writing import format_term

LINKS = {("account", 2), ("payment", 2), ("card", 2)}


def rewritten(goals, wanted):
    literals = [Struct(name, tuple(map(Var, names))) for name, *names in map(str.split, goals)]
    return format_term(conjunction(with_semi_joins(literals, {Var("K")}, set(map(Var, wanted)), LINKS, once)))


def test_only_the_branch_with_a_wanted_variable_keeps_its_solutions():
    goals = ["account K A", "payment A P", "large P", "card A C", "gold C", "old A"]
    assert rewritten(goals, "P") == "(account(K,A),old(A),once((card(A,C),gold(C))),payment(A,P),large(P))"
    assert rewritten(goals, "") == "(account(K,A),old(A),once((payment(A,P),large(P))),card(A,C),gold(C))"


def test_goals_that_start_with_no_link_stay_as_they_are():
    assert rewritten(["own K A", "card A C", "old A"], "") == "(own(K,A),card(A,C),old(A))"
