"""What decides a clause: its Prolog goal, its columns and the suspect's linked rows."""

import numpy as np

from pyilp.export.words import value_text
from pyilp.features.aggregates import COUNT, SHARE, Feature, Selection, ValueCounts, follow
from pyilp.features.paths import MetaPath, Walk
from pyilp.features.spelling import goal_of
from pyilp.features.steps import Graph, Outline
from pyilp.logic.terms import Verbatim
from pyilp.logic.writing import number_text
from pyilp.reasons.links import SUSPECT, Links
from pyilp.reasons.phrasing import Phraser, Test
from pyilp.reasons.reason import Clause


def condition_clause(text: str, test: Test, walk: Walk, phraser: Phraser) -> Clause:
    """`walk` is of the suspect alone."""
    feature, selection = test.feature, test.feature.selection
    bound = f"{'>=' if test.upward else '=<'} {number_text(float(test.threshold))}"
    goal = f"{goal_of(feature, Outline.of(walk.graph))}, Value {bound}"
    attributes = filter(None, map(phraser.attribute_of, selection.steps))
    part, constant = phraser.molecule_part(feature), value_text(Verbatim(feature.constant or ""))
    return Clause(
        f"has {text}",
        f"\\+ ({goal})" if test.denied else goal,
        tuple(dict.fromkeys((each.table, each.column) for each in attributes)),
        *_rows(walk, *_deciding(test, walk, phraser), phraser),
        group=constant * (part == "group"),
        fragment=constant * (part == "fragment"),
    )


def link_clause(links: Links, walk: Walk, phraser: Phraser) -> Clause:
    """Its goal holds for any example that has such links."""
    outline = Outline.of(walk.graph)
    goals = (f"{goal_of(Feature(Selection(way.path), COUNT), outline)}, Value > 0" for way in links.ways)
    found = [_rows(walk, way.path[:2], walk.reach(way.path[:2]).indices, phraser) for way in links.ways]
    rows = dict.fromkeys(row for table, rows in found if table == found[0][0] for row in rows)
    return Clause(links.text.replace(SUSPECT, "it"), " ; ".join(goals), (), found[0][0], tuple(rows))


def _deciding(test: Test, walk: Walk, phraser: Phraser) -> tuple[MetaPath, np.ndarray]:
    """The path to the things that the clause speaks of, and those of them that make it true."""
    feature, selection, graph = test.feature, test.feature.selection, walk.graph
    things = ValueCounts(walk, Selection(selection.path, (), selection.condition)).things.indices
    if test.denied:
        things = things[:0]
    elif (
        selection.value and feature.function not in ("mean", "sum") and selection.value[-1] not in graph.ages
    ):
        values = graph.values[selection.value[-1]]
        if feature.function in (COUNT, SHARE):
            meets = values.texts == feature.constant
        else:
            meets = values.numbers >= test.threshold if test.upward else values.numbers <= test.threshold
        things = things[follow(graph, selection.value)[things] @ meets > 0]
    # A reviewer sees the orders, and not the products that they look up.
    path = selection.path
    while any(map(phraser.fans_out, path[:-1])) and not phraser.fans_out(path[-1]):
        before = walk.reach(path[:-1]).indices
        things, path = before[graph.matrices[path[-1]][before][:, things].sum(axis=1) > 0], path[:-1]
    return path, things


def _rows(walk: Walk, path: MetaPath, things: np.ndarray, phraser: Phraser) -> tuple[str, tuple[str, ...]]:
    graph: Graph = walk.graph
    if not path or not path[-1].goal or path[-1].target not in graph.names:
        return "", ()
    link = phraser.link_of(path[-1])
    table = (link[0].parent if link[1] else link[0].table) if link else path[-1].target
    return table, tuple(graph.names[path[-1].target][things].tolist())
