from typing import Any

import click

from pyilp.cli.options import cluster_options, data_argument, reading_options


@click.command("predict")
@click.argument("model_path", metavar="MODEL")
@data_argument
@click.option("-o", "--output", metavar="FILE", help="Write the CSV here, not to stdout.")
@cluster_options
@reading_options
def command(
    model_path: str, path: str, output: str | None, cluster: dict[str, Any], reading: dict[str, Any]
) -> None:
    """Predict for the examples of DATA, labelled or not, with a model that learn or audit wrote.

    The result is a CSV table: example, predicted, the label that the example has, if any, and p_CLASS for
    each class's probability, if there are classes.
    """
    if cluster:
        from pyilp.cluster.predicting import predict_on_cluster

        predict_on_cluster(model_path, path, output=output or "/dev/stdout", **cluster, **reading)
        return
    from pyilp.auditing.outputs import guard_outputs
    from pyilp.errors import InputError
    from pyilp.export.model_file import read_model_file
    from pyilp.files import csv_text, write_text
    from pyilp.readers.loading import load_like

    model = read_model_file(model_path)
    data = load_like(path, model.schema, **reading)
    guard_outputs([output], data, [model_path])
    if not len(data.keys):
        raise InputError(
            "found no examples to classify. Give each a label fact, with ? for its class.", data.place
        )
    text = csv_text(model.header, model.rows(data.all_examples))
    if output is None:
        click.echo(text, nl=False)
    else:
        write_text(output, text)
