import json
from typing import Any

import click

from pyilp.cli.data import load_data
from pyilp.cli.options import (
    OUTPUT_FILE,
    data_argument,
    jobs_option,
    json_option,
    reading_options,
    seed_option,
)
from pyilp.files import check_outputs, write_text


@click.command("audit")
@data_argument
@click.option(
    "--filter",
    "filter_name",
    default="auto",
    show_default=True,
    metavar="F",
    help="How to find the suspects: auto, or a filter such as IM6, robust or bagging.",
)
@click.option("--learner", default="tilde", show_default=True, metavar="L", help="tilde, rules or forest.")
@click.option("--relabel", is_flag=True, help="Learn from the suspects too, with their suggested labels.")
@click.option("--decisions", metavar="FILE", help="Labels that you have checked: example,action,label.")
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write a CSV row per example, most suspicious first.")
@click.option("--model", type=OUTPUT_FILE, help="Write the model as a Prolog program.")
@click.option("--report", type=OUTPUT_FILE, help="Write an HTML page on which to review the suspects.")
@json_option
@seed_option
@jobs_option()
@reading_options
def command(
    path: str,
    filter_name: str,
    learner: str,
    relabel: bool,
    decisions: str | None,
    output: str | None,
    model: str | None,
    report: str | None,
    as_json: bool,
    seed: int,
    jobs: int,
    reading: dict[str, Any],
) -> None:
    """Find the examples of DATA whose labels look wrong, and learn a model from the rest."""
    from pyilp.auditing import naming
    from pyilp.auditing.audit import audit
    from pyilp.auditing.summary import summary_text, summary_values
    from pyilp.checks.leaks import warn_of_leaks
    from pyilp.methods import make_learner

    filter_name = naming.filter_name(filter_name)
    estimator = make_learner(learner, seed=seed, n_jobs=jobs)
    if model is not None and not hasattr(estimator, "to_prolog"):
        raise click.UsageError(f"the learner {learner} has no Prolog form, so leave out --model.")
    data = load_data(path, reading)
    check_outputs([output, model, report], [*data.files, *([decisions] if decisions else [])])
    warn_of_leaks(data)
    found = audit(
        data, filter_name, learner=estimator, relabel=relabel, decisions=decisions, seed=seed, n_jobs=jobs
    )

    texts = {}
    if output is not None:
        texts[output] = found.to_csv()
    if model is not None:
        texts[model] = found.model.to_prolog()
    if report is not None:
        from pyilp.report.review.page import review_page

        texts[report] = review_page(found)
    for file, text in texts.items():
        write_text(file, text)
    click.echo(json.dumps(summary_values(found)) if as_json else summary_text(found))
