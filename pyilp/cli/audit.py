import json
from typing import Any

import click
from click.core import ParameterSource

from pyilp import methods
from pyilp.cli.data import load_data, show_note
from pyilp.cli.options import (
    OUTPUT_FILE,
    by_row_number_option,
    cluster_options,
    data_argument,
    jobs_option,
    json_option,
    learner_option,
    prolog_option,
    reading_options,
    seed_option,
)
from pyilp.errors import kept_warnings
from pyilp.files import write_text

_NOT_ON_CLUSTER = {
    "report": "the page needs all the data in one process. Review the first rows of -o's file",
    "sample": "a random sample is drawn and kept up by one process",
    "by_row_number": "there, decisions need a table with a key",
    "jobs": "the cluster's workers do the work",
}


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
@learner_option
@click.option("--relabel", is_flag=True, help="Learn from the suspects too, with their suggested labels.")
@click.option("--decisions", metavar="FILE", help="Labels that you have checked: example,action,label.")
@by_row_number_option
@click.option(
    "--sample",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Add N random examples to review. Their decisions estimate the noise, with no model.",
)
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write a CSV row per example, most suspicious first.")
@click.option("--model", type=OUTPUT_FILE, help="Write the model as a Prolog program.")
@click.option("--report", type=OUTPUT_FILE, help="Write an HTML page on which to review the suspects.")
@prolog_option
@json_option
@seed_option
@jobs_option(None)
@cluster_options
@reading_options
def command(
    path: str,
    filter_name: str,
    learner: str,
    relabel: bool,
    decisions: str | None,
    by_row_number: bool,
    sample: int,
    output: str | None,
    model: str | None,
    report: str | None,
    prolog: bool,
    as_json: bool,
    seed: int,
    jobs: int | None,
    cluster: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Find the examples of DATA whose labels look wrong, and learn a model from the rest."""
    from pyilp.auditing.audit import audit
    from pyilp.auditing.outputs import guard_outputs
    from pyilp.auditing.summary import summary_text, summary_values

    filter_name = methods.filter_name(filter_name)
    if not hasattr(methods.resolve_learner(learner), "to_prolog") and model is not None:
        raise click.UsageError(f"the learner {learner} has no Prolog form, so leave out --model.")
    if cluster:
        how = {
            "filter": filter_name,
            "learner": learner,
            "relabel": relabel,
            "decisions": decisions,
            "seed": seed,
        }
        _on_cluster(path, as_json, prolog, output=output, model=model, **how, **cluster, **reading)
        return
    with kept_warnings() as on_loading:
        data = load_data(path, reading)
    guard_outputs([output, model, report], data, [decisions])
    found = audit(
        data,
        filter_name,
        learner=learner,
        relabel=relabel,
        decisions=decisions,
        by_row_number=by_row_number,
        sample=sample,
        seed=seed,
        n_jobs=jobs,
    )
    found.warnings[:0] = on_loading

    texts = {}
    if output is not None:
        texts[output] = found.to_csv()
    if model is not None:
        texts[model] = found.model.to_prolog()
    if report is not None:
        from pyilp.report.review.page import review_page

        texts[report] = review_page(found, [path, *_as_typed(reading)])
    for file, text in texts.items():
        write_text(file, text, holding=data.files if file == report else ())
    click.echo(json.dumps(summary_values(found)) if as_json else summary_text(found, prolog=prolog))


def _on_cluster(path: str, as_json: bool, prolog: bool, **keywords: Any) -> None:
    context = click.get_current_context()
    for name, why in _NOT_ON_CLUSTER.items():
        if context.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name.replace('_', '-')} does not go with --scheduler: {why}.")
    from pyilp.auditing.summary import findings_text, findings_values
    from pyilp.cluster.auditing import audit_on_cluster

    found = audit_on_cluster(path, list_suspects=as_json, on_note=show_note, **keywords)
    if as_json:
        click.echo(
            json.dumps(findings_values(found, found.suspects or []) | {"partitions": found.partitions})
        )
    else:
        click.echo(findings_text(found, found.first_suspects, prolog=prolog))


def _as_typed(reading: dict[str, Any]) -> list[str]:
    """The options for DATA that the user gave."""
    context, words = click.get_current_context(), []
    for option in context.command.params:
        if option.name in reading and context.get_parameter_source(option.name) != ParameterSource.DEFAULT:
            value = reading[option.name]
            if isinstance(value, bool):
                words.append((option.opts if value else option.secondary_opts)[0])
            else:
                for each in value if option.multiple else [value]:
                    words += [option.opts[0], str(each)]
    return words
