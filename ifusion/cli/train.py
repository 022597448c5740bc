"""`ifusion train`"""

from pathlib import Path
from typing import Any

import click

from ifusion.cli.options import (
    decision_option,
    encoding_option,
    judgment_option,
    model_option,
    scale_option,
    signals_option,
    table_argument,
    threshold_option,
)
from ifusion.cli.progress import print_notes


@click.command()
@table_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="MODEL.json", help="Else standard output.")
@model_option
@signals_option
@judgment_option
@scale_option
@decision_option
@threshold_option
@encoding_option
def command(table: Path, output: Path | None, decision: str | None, **options: Any) -> None:
    """Fit a model on a table's rated rows.

    TABLE is a CSV, TSV, Excel or Parquet file, or a data set's folder. `predict --from` uses the model.
    """
    from ifusion.atomic import check_file
    from ifusion.fusion.api import table_and_model
    from ifusion.fusion.arrays import is_rated
    from ifusion.fusion.files import MODEL_FILE, model_text, save_model

    check_file(output, MODEL_FILE, [table])
    views, _, model = table_and_model(table, **options)
    print_notes(views.attrs["notes"])
    if output is None:
        click.echo(model_text(model, decision), nl=False)
    else:
        save_model(model, output, decision)
    signals = ", ".join(model.signals) or "no signal"
    click.echo(f"Trained {model.name} on {is_rated(views).sum():,} rated views, from {signals}.", err=True)
