import pytest

from pyilp import InputError
from pyilp.evaluation.transitions import read_transitions


@pytest.mark.parametrize(
    "text",
    [
        "true,1,2\n1,0.7,0.3\n2,0,1\n",
        ";1;2\r1;0,7;0,3\r2;0;1,0\r",
        "Confusions,,,\n\n,1,2,\n1,70%,30 %,\n,,,\n2,0%,100%,\n",
        '\ufefftrue\t"1"\t"2"\r\n 1 \t.7\t3e-1\r\n2\t0\t1\r\n',
    ],
)
def test_a_matrix_as_people_save_it(write, text):
    matrix = read_transitions(write("matrix.csv", text))
    assert matrix.to_dict("index") == {"1": {"1": 0.7, "2": 0.3}, "2": {"1": 0, "2": 1}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no transition matrix"),
        ("true,a,b\na,70,30\nb,0,100\n", "matrix.csv:2: '70' is not a fraction"),
        ("true,a,b\na,1,0\nb,,1\n", "matrix.csv:3: '' is not a fraction"),
        ("true,a,b\na,1,0\nb,1\n", "matrix.csv:3: this row has 2 cells"),
    ],
)
def test_a_bad_matrix_is_refused_with_its_line(write, text, message):
    with pytest.raises(InputError, match=message):
        read_transitions(write("matrix.csv", text))
