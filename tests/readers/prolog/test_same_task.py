"""One task, written in every format."""

import sqlite3
from contextlib import closing

import pytest


def label(garden):
    return "pos" if garden.is_lush else "neg"


def as_ace(write, gardens):
    write(
        "g.kb",
        "".join(g.facts for g in gardens) + "".join(f"garden({g.name},{label(g)}).\n" for g in gardens),
    )
    return write(
        "g.s",
        """
        predict(garden(+garden,-class)). auto_lookahead(grows(G,P), [P]).
        warmode(grows(+garden,-plant)). warmode(colour(+plant,#)). warmode((height(+plant,H), H >= #)).
        """,
    )


def as_aleph(write, gardens):
    for end, lush in (("f", True), ("n", False)):
        write(f"g.{end}", "".join(f"lush({g.name}).\n" for g in gardens if g.is_lush == lush))
    modes = """
    :- modeh(1,lush(+garden)). :- modeb(*,grows(+garden,-plant)). :- modeb(1,colour(+plant,#colour)).
    :- modeb(1,height(+plant,-cm)). :- modeb(1,gteq(+cm,#cm)).
    gteq(X,Y) :- X >= Y.
    """
    return write("g.b", modes + "".join(g.facts for g in gardens))


def as_popper(write, gardens):
    write("exs.pl", "".join(f"{label(g)}(lush({g.name})).\n" for g in gardens))
    write(
        "bk.pl",
        "red(P) :- colour(P,red).\ntall(P) :- height(P,H), H > 50.\n" + "".join(g.facts for g in gardens),
    )
    return write(
        "bias.pl",
        """
        head_pred(lush,1). body_pred(grows,2). body_pred(red,1). body_pred(tall,1).
        type(lush,(garden,)). type(grows,(garden,plant)). type(red,(plant,)). type(tall,(plant,)).
        """,
    )


def rows(gardens):
    labels = [(g.name, label(g)) for g in gardens]
    return labels, [(p.name, g.name, p.colour, p.height) for g in gardens for p in g.plants]


def as_csv(write, gardens):
    labels, plants = ("".join(",".join(map(str, row)) + "\n" for row in t) for t in rows(gardens))
    write("gardens.csv", "garden_id,class\n" + labels)
    return write("plants.csv", "plant_id,garden_id,colour,height\n" + plants).parent


def as_sqlite(write, gardens):
    path = write("gardens.db", "")
    labels, plants = rows(gardens)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("create table gardens (id text primary key, class text)")
        database.execute(
            "create table plants (id text primary key, garden references gardens, colour, height)"
        )
        database.executemany("insert into gardens values (?, ?)", labels)
        database.executemany("insert into plants values (?, ?, ?, ?)", plants)
    return path


@pytest.mark.parametrize("written", [as_ace, as_aleph, as_popper, as_csv, as_sqlite])
def test_every_format_gives_the_same_predictions(
    write, run_cli, predict, tmp_path, gardens, new_gardens, written
):
    everyone = gardens + new_gardens
    training = written(lambda name, text: write(f"training/{name}", text), gardens)
    run_cli("learn", training, "-o", tmp_path / "model.pl")
    whole = written(lambda name, text: write(f"whole/{name}", text), everyone)
    assert predict(tmp_path / "model.pl", whole) == {garden.name: label(garden) for garden in everyone}
