"""The tree as Jupyter and the page draw it."""

from itertools import combinations
from xml.etree import ElementTree

import pytest

import pyilp


@pytest.fixture(scope="module")
def noisy_tree(examples_dir):
    data = pyilp.load(examples_dir / "bongard.pl")
    return pyilp.TildeClassifier(prune=False).fit(data.examples, data.labels)


def nodes_of(tree):
    return list(ElementTree.fromstring(tree._repr_mimebundle_()["image/svg+xml"]))


def test_jupyter_gets_a_picture_of_a_fitted_tree_only(noisy_tree):
    bundle = noisy_tree._repr_mimebundle_(include=None, exclude=None)
    assert bundle["text/plain"] == noisy_tree.to_text()
    assert bundle["image/svg+xml"] in bundle["text/html"]
    assert len(nodes_of(noisy_tree)) == 2 * noisy_tree.n_nodes_ + 1
    assert pyilp.TildeClassifier()._repr_mimebundle_()["text/plain"] == "TildeClassifier()"


def test_boxes_hold_their_text_and_do_not_overlap(noisy_tree, context):
    page = context.new_page()
    page.set_content(noisy_tree._repr_mimebundle_()["text/html"])
    nodes = page.evaluate(
        """[...document.querySelectorAll("g")].map((node) => [...node.querySelectorAll("rect, rect ~ text")]
        .map((part) => part.getBBox()).map(({x, y, width, height}) => [x, y, x + width, y + height]))"""
    )
    assert len(nodes) > 40
    for box, *lines in nodes:
        assert all(box[0] <= a and box[1] <= b and c <= box[2] and d <= box[3] for a, b, c, d in lines)
    for (one, *_), (other, *_) in combinations(nodes, 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]


@pytest.mark.parametrize(("label", "shown"), [("<script>&amp;", "<script>&amp;"), ("a\x01b", "a b")])
def test_a_lone_leaf_shows_its_label_as_text(write, label, shown):
    data = pyilp.load(write("two.csv", "x,class\n1,a\n2,b\n"))
    (leaf,) = nodes_of(pyilp.TildeClassifier().fit(data.examples, [label, label]))
    assert list(leaf.itertext()) == [shown, "2/2"]
