import pytest

import pyilp
from pyilp.checks.candidates import root_candidates

FACTS = """
predict(c(+k,-class)). root((c(K,_), part(K,P))).
c(k1,a). c(k2,b). part(k1,p1). part(k2,p2). next(p1,p2). tag(p1,x). tag(p2,y). size(p1,1). size(p2,2).
"""
TYPES = "typed_language(yes). type(part(k,p)). type(next(p,p)). type(tag(p,t)). type(size(p,n)).\n"


@pytest.mark.parametrize(
    ("declarations", "expected"),
    [
        ("rmode(next(+X,-Y)).", ["next(B,C)", "next(A,B)"]),
        (TYPES + "rmode(next(+X,-Y)).", ["next(B,C)"]),
        (TYPES + "rmode(next(+X,+-Y)).", ["next(B,B)", "next(B,C)"]),
        (TYPES + "rmode(next(+,-)).", ["next(B,C)"]),
        (TYPES + "rmode(next(+x,Y)).", ["next(B,C)"]),
        (TYPES + "rmode(tag(+X,y)).", ["tag(B,y)"]),
        (TYPES + "rmode(tag(+X,#)).", ["tag(B,x)", "tag(B,y)"]),
        (TYPES + "rmode(tag(+X,#[y,x])).", ["tag(B,y)", "tag(B,x)"]),
        (TYPES + "rmode(#(T: member(T,[y]), tag(+X,T))).", ["tag(B,y)"]),
        (TYPES + "rmode(0: tag(+X,#)).", []),
        (TYPES + "rmode((size(+X,-S), S >= #)).", ["size(B,C), C >= #"]),
        (TYPES + "rmode(next(+X,-Y)). lookahead(next(X,Y), tag(Y,#)).", ["next(B,C)", "next(B,C), tag(C,y)"]),
    ],
)
def test_the_tests_that_a_mode_stands_for(write, declarations, expected):
    _, candidates = root_candidates(pyilp.load(write("t.pl", FACTS + declarations)), 20)
    assert [text for text, _ in candidates] == expected
