"""A cleaned copy of Prolog files differs from them in its labels alone.

In the texts, `«old|new»` marks a difference between the input and the expected copy.
"""

import re
import textwrap

import pytest

import pyilp

DIFFERENCE = re.compile(r"«([^|]*)\|([^»]*)»")
DECISIONS = ("a,relabel,neg", "b,drop,", "c,keep,neg", "d,relabel,pos")
SIZES = "size(a, 1). size(b, 2).\nsize(c, 3). size(d, 4).\n"
KEYS = "predict(kind(+key, -class)).\nrmode(size(+K, -S)).\n"
MODES = ":- modeh(1, good(+thing)).\n:- modeb(1, size(+thing, -n)).\n:- determination(good/1, size/2).\n"
LABELS = "kind(a, «pos|neg»).\n«kind(b, pos).\n|»kind(c, neg).\nkind(d, «neg|pos»).\n"
ALEPH = {
    "task.b": MODES + SIZES,
    "task.f": "% Good ones\n«good(a).\n  good( b ).\n|good(d).\n»",
    "task.n": "«good(d).\n|»good(c).«|\ngood(a).\n»",
}

TASKS = {
    "keys": {
        "task.pl": KEYS
        + SIZES
        + textwrap.dedent("""
            % Zoë 🐈 says kind(a, pos).
            note("kind(b, pos).", 0'., 'kind(d, neg).').
            kind( 'a' , /* sure */ «pos|neg» ) .  % checked
            «kind(b,
                 pos).|» kind(c, neg).
            \tkind(d,«'neg'|pos»).""")
    },
    "an operator": {
        "task.pl": ":- op(700, xfx, is_a).\npredict(is_a(+key, -class)).\nrmode(size(+K, -S)).\n"
        + SIZES
        + "a is_a «pos|neg».\n«b is_a pos.\n|»c is_a neg.\nd is_a «neg|pos».\n"
    },
    "repeated facts": {"task.pl": KEYS + SIZES + LABELS + LABELS},
    "models": {
        "task.pl": textwrap.dedent("""
            classes([pos, neg]).
            rmode(size(-S)).
            begin(model(a)).
              «pos|neg». % checked
              size(1).
            end(model(a)).
            % The second
            «begin(model(b)).
              size(2). pos.
            end(model(b)).
            |»begin(model(c)). neg. size(3). end(model(c)).
            begin(model(d)). size(4). «neg|pos». end(model(d)).
        """)
    },
    "ACE": {"task.kb": SIZES + LABELS, "task.s": KEYS, "task.bg": "big(K) :- size(K, S), S > 2.\n"},
    "Aleph": ALEPH,
    "Aleph with a loaded file": {**ALEPH, "task.b": MODES + ":- ['facts/sizes'].\n", "facts/sizes.pl": SIZES},
    "Aleph in one file": {
        "task.pl": f"{MODES}:- begin_bg.\n{SIZES}:- end_bg.\n"
        ":- begin_in_pos.\n«good(a).\ngood(b).|good(d).»\n:- end_in_pos.\n"
        ":- begin_in_neg.\ngood(c).\n«good(d).|good(a).»\n:- end_in_neg.\n"
    },
    "Popper": {
        "exs.pl": "«pos|neg»(good(a)).\n«pos(good(b)).\n|»neg(good(c)).\n«neg|pos»( good(d) ).\n",
        "bk.pl": SIZES,
        "bias.pl": "head_pred(good,1).\nbody_pred(size,2).\n:- clause(C), #count{V : var(C,V)} > 3.\n",
    },
    "labels in a loaded file": {"task.pl": KEYS + SIZES + ":- include(labels).\n", "labels.pl": LABELS},
    "rules": {
        "task.pl": KEYS
        + SIZES
        + "«|label_reviewed(a).\nlabel_reviewed(b).\nlabel_reviewed(d).\nkind(a,neg).\nkind(d,pos).\n»"
        "kind(K, pos) :- size(K, S), S < 3«|, \\+ label_reviewed(K)».\n"
        "kind(Key, neg) :- «|(»size(Key, 3) ; size(Key, 4)«|), \\+ label_reviewed(Key)».\n"
    },
}


def versions(files, newline="\n", encoding="utf-8"):
    """The bytes of the input, and those of the copy."""
    return [
        {
            name: DIFFERENCE.sub(side, text).replace("\n", newline).encode(encoding)
            for name, text in files.items()
        }
        for side in (r"\1", r"\2")
    ]


@pytest.fixture
def lay_out(tmp_path):
    """Writes files into the folder `in`, and returns the path of the first."""

    def write_files(files):
        for name, content in files.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_bytes(content)
        return tmp_path / "in" / next(iter(files))

    return write_files


def labels_of(path, **reading):
    data = pyilp.load(path, **reading)
    return dict(zip(data.examples.ids, data.labels.tolist(), strict=True))


@pytest.mark.parametrize(
    ("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")]
)
@pytest.mark.parametrize("task", TASKS)
def test_only_labels_change(lay_out, decide, contents, run_cli, tmp_path, task, newline, encoding):
    before, after = versions(TASKS[task], newline, encoding)
    path, copy = lay_out(before), tmp_path / "copy"
    if len(before) == 1:
        copy.mkdir()
    output = copy / path.name if len(before) == 1 else copy
    result = run_cli("apply", path, decide(*DECISIONS), "-o", output, "--encoding", encoding)
    assert result.stdout.startswith("Of 4 examples: 2 relabelled, 1 dropped, 1 confirmed.")
    assert ("Labels come from rules for kind/2" in result.stdout) == (task == "rules")
    assert (contents(path.parent), contents(copy)) == (before, after)
    assert labels_of(copy / path.name, encoding=encoding) == {"a": "neg", "c": "neg", "d": "pos"}


@pytest.mark.parametrize("task", ["ACE", "Aleph"])
def test_a_set_can_take_a_new_stem(lay_out, decide, contents, task):
    before, after = versions(TASKS[task])
    path = lay_out(before)
    pyilp.apply(path, decide(*DECISIONS), path.with_stem("clean"))
    assert contents(path.parent) == before | {
        name.replace("task", "clean"): text for name, text in after.items()
    }


@pytest.mark.parametrize("task", ["keys", "ACE", "Popper"])
def test_a_folder_keeps_its_other_files(lay_out, decide, contents, tmp_path, task):
    before, after = versions({**TASKS[task], "notes.md": "Mine."})
    pyilp.apply(lay_out(before).parent, decide(*DECISIONS), tmp_path / "copy")
    assert contents(tmp_path / "copy") == after


def test_a_further_file_is_copied_if_it_holds_labels(lay_out, decide, contents, tmp_path):
    before, after = versions({name.replace("task.n", "more.n"): text for name, text in ALEPH.items()})
    path = lay_out({**before, "rules.pl": b"big(K) :- size(K, 4).\n"})
    extras = [path.with_name("more.n"), path.with_name("rules.pl")]
    pyilp.apply(path, decide(*DECISIONS), tmp_path / "copy", extra_files=extras)
    assert contents(tmp_path / "copy") == after


def test_two_keys_and_classes_that_need_quotes(lay_out, decide, tmp_path):
    text = """predict(pair(+x, +y, -class)). rmode(near(+X, +Y)). near(1, 'B c').
        pair(1, 'B c', «'Not sure'|"text"»). pair(1, 2, "text"). pair(2, 1, «-1|'Not sure'»). pair(2, 2, -1)."""
    before, after = versions({"task.pl": text})
    path = lay_out(before)
    first, _, third, _ = pyilp.load(path).examples.ids
    pyilp.apply(path, decide(f'"{first}",relabel,text', f'"{third}",relabel,Not sure'), tmp_path / "copy.pl")
    assert (tmp_path / "copy.pl").read_bytes() == after["task.pl"]


def test_ruled_labels_can_be_corrected_again_and_run_in_plain_prolog(write, decide, swipl, tmp_path):
    path = write("task.pl", SIZES + "kind(K, C) :- size(K, S), (S < 3 -> C = pos ; C = neg).\n")
    first, second = tmp_path / "first.pl", tmp_path / "second.pl"
    pyilp.apply(path, decide("a,relabel,neg"), first, target="kind/2")
    pyilp.apply(first, decide("a,relabel,pos", "b,drop,", "d,relabel,pos"), second, target="kind/2")
    assert swipl("setof(K-C, kind(K, C), All), print(All)", second) == "[a-pos,c-neg,d-pos]"
    assert second.read_text().count("\\+ label_reviewed") == 1


def test_rules_for_the_classes_of_models(write, decide, tmp_path):
    blocks = "".join(
        f"begin(model({name})).\nsize({n}).\nend(model({name})).\n" for n, name in enumerate("abcd")
    )
    rules = "pos :- size(S), S < 2.\nneg :- size(S), S >= 2.\n"
    path = write("task.pl", "classes([pos, neg]).\nrmode(size(-S)).\n" + rules + blocks)
    said = pyilp.apply(path, decide(*DECISIONS), tmp_path / "copy.pl")
    assert "Labels come from rules for pos/0, neg/0" in said[1]
    assert labels_of(tmp_path / "copy.pl") == {"a": "neg", "c": "neg", "d": "pos"}


@pytest.mark.parametrize(
    "labels",
    [
        ":- forall(member(K-C, [a-pos, b-pos, c-neg, d-neg]), assertz(kind(K, C))).",
        "kind(a, pos). kind(c, neg). kind(d, neg). kind(b, C) :- twin(C). twin(C) :- kind(a, C).",
    ],
)
def test_labels_that_cannot_be_edited_leave_no_copy(write, decide, run_cli, contents, tmp_path, labels):
    path, decisions = write("task.pl", KEYS + SIZES + labels), decide("a,relabel,neg")
    before = contents(tmp_path)
    assert (
        "would have the wrong label"
        in run_cli("apply", path, decisions, "-o", tmp_path / "x.pl", status=2).stderr
    )
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("in/task.kb", "is an input"),
        ("in/task.s", "is an input"),
        ("decisions.csv", "is an input"),
        ("in", "exists already"),
        ("nowhere/copy", "there is no folder"),
        ("in/other.kb", "in/other.s"),
    ],
)
def test_nothing_is_overwritten_unasked(lay_out, decide, run_cli, contents, tmp_path, output, message):
    path = lay_out({**versions(TASKS["ACE"])[0], "other.s": b"% Another task's settings.\n"})
    decisions = decide(*DECISIONS)
    before = contents(tmp_path)
    assert message in run_cli("apply", path, decisions, "-o", tmp_path / output, status=2).stderr
    assert contents(tmp_path) == before
