"""Tilde: grows a tree from the top, and prunes each subtree as soon as it is complete."""

from collections.abc import Callable

from pyilp.coverage import cache
from pyilp.coverage.bitsets import from_mask, to_mask, to_positions
from pyilp.coverage.cache import Frame
from pyilp.coverage.menu import Menu, Split
from pyilp.language.query import Query
from pyilp.language.refinements import Test
from pyilp.language.settings import Settings
from pyilp.learners.estimates import leaf_estimate
from pyilp.learners.samples import Counts, Sample
from pyilp.learners.scoring import TOLERANCE
from pyilp.learners.thresholds import best_threshold
from pyilp.learners.tree import Tree

# A node to grow: frame, sample, query, training examples, their counts, depth, a menu from above, the splits of
# that menu still in play if it is the node's own, and in a wide frame all of the data's examples that get here.
_Node = tuple[Frame, Sample, Query, int, Counts, int, Menu | None, list[Split] | None, int]


class Grower:
    """Subclasses can change how a split is chosen."""

    def __init__(self, settings: Settings, threads: int = 1, advance: Callable[[int], object] | None = None):
        self.settings = settings
        self.threads = threads
        self._advance = advance
        """Told of the examples that have reached a leaf."""
        self._ratio = settings.heuristic == "gainratio"

    def choose(
        self,
        frame: Frame,
        sample: Sample,
        query: Query,
        examples: int,
        counts: Counts,
        menu: Menu,
        splits: list[Split],
    ) -> tuple[Split | None, list[Split]]:
        """The node's best split, and those of `splits` that could still serve below it."""
        least = self.settings.minimal_cases
        score, best, live = sample.choose(splits, examples, counts, least, self._ratio)
        if not (menu.columns or menu.generated):
            return best, live
        menus, rivals = [menu], []
        if menu.generated:
            menus.append(frame.generated_menu(query, menu.generated, examples, self.threads))
            rivals.append(sample.choose(menus[1].splits, examples, counts, least, self._ratio)[:2])
        rivals += [
            best_threshold(each, sample, examples, least, self._ratio) for each in menus if each.columns
        ]
        for rival_score, rival in rivals:
            if rival is None or rival_score < score - TOLERANCE:
                continue
            if best is None or rival_score > score + TOLERANCE or rival[1].order < best[1].order:
                score, best = rival_score, rival
        return best, live

    def grow(self, frame: Frame, sample: Sample, examples: int | None = None) -> Tree:
        """A tree for `examples`, by default all that the sample has."""
        settings, extend = self.settings, frame.cache.extend
        confidence, least, prune = settings.confidence_level, settings.minimal_cases, settings.prune
        max_depth = settings.max_depth if settings.max_depth is not None else -1
        # With fewer errors than `least`, some leaf keeps one and there is a second leaf: no split does better.
        floor = leaf_estimate(least, 1, confidence) + leaf_estimate(least, 0, confidence) if prune else 0.0
        tests: list[Test | None] = []
        no_branch: list[int] = []
        all_counts: list[Counts] = []
        estimates: list[float] = []

        examples = sample.examples if examples is None else examples
        reach = (1 << frame.width) - 1 if frame.width > cache.WIDE else 0
        language = frame.cache.data.language
        waiting: list[_Node | int] = [
            (frame, sample, frame.root_query(), examples, sample.counts(examples), 0, None, None, reach)
        ]
        while waiting:
            item = waiting.pop()
            if isinstance(item, int):
                if item < 0:
                    no_branch[~item] = len(tests)
                    continue
                below = estimates[item + 1] + estimates[no_branch[item]]
                if prune and estimates[item] <= below + TOLERANCE:
                    tests[item] = None
                    del (
                        tests[item + 1 :],
                        no_branch[item + 1 :],
                        all_counts[item + 1 :],
                        estimates[item + 1 :],
                    )
                else:
                    estimates[item] = below
                continue

            frame, sample, query, examples, counts, depth, menu, splits, reach = item
            total, most = sum(counts), max(counts)
            errors = total - most
            estimate = leaf_estimate(total, errors if errors > 1e-9 else 0, confidence)
            split = None
            if not (
                most >= settings.accuracy * total - 1e-9
                or total < 2 * least - 1e-9
                or depth == max_depth
                or (
                    errors == 1 < least
                    and estimate <= floor
                    and len(counts) - counts.count(0) == 2
                    and type(most) is int
                )
            ):
                if reach and reach.bit_count() * cache.NARROWING <= frame.width:
                    frame, sample, examples, reach = _narrowed(frame, sample, examples, reach)
                    menu = splits = None
                if menu is None or splits is None:
                    menu = frame.menu(query, examples, menu, self.threads)
                    splits = menu.splits
                split, splits = self.choose(frame, sample, query, examples, counts, menu, splits)

            node = len(tests)
            tests.append(split and split[1])
            no_branch.append(0)
            all_counts.append(counts)
            estimates.append(estimate)
            if split is None:
                if self._advance:
                    self._advance(examples.bit_count())
                continue
            cover, test = split
            yes = cover & examples
            no = examples ^ yes
            yes_reach = reach and frame.covered(query, test, reach)
            child = extend(query, test)
            depth += 1
            waiting += (
                node,
                (frame, sample, query, no, sample.counts(no), depth, menu, splits, reach ^ yes_reach),
                ~node,
                (
                    frame,
                    sample,
                    child,
                    yes,
                    sample.counts(yes),
                    depth,
                    menu,
                    splits if child is query else None,
                    yes_reach,
                ),
            )
        return Tree(language.key_types, language.start, tests, no_branch, all_counts, estimates[0])


def _narrowed(frame: Frame, sample: Sample, examples: int, reach: int) -> tuple[Frame, Sample, int, int]:
    """Move to the frame of all examples that reach the node, which other folds and rounds will find again."""
    narrow, positions = frame.narrowed(reach), to_positions(reach)
    examples = from_mask(to_mask(examples, frame.width)[positions])
    return (
        narrow,
        sample.narrowed(positions),
        examples,
        (1 << narrow.width) - 1 if narrow.width > cache.WIDE else 0,
    )
