"""`ifusion evaluate`"""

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
from ifusion.cli.progress import print_notes, progress_bar


@click.command()
@table_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="For report.html, its figures and its numbers. Without it, results.csv goes to standard output.",
)
@model_option
@signals_option
@judgment_option
@scale_option
@decision_option
@threshold_option
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="For folds and samples.")
@encoding_option
def command(table: Path, output: Path | None, **options: Any) -> None:
    """Test what behaviour adds on held-out ratings, and write a report.

    Every model is compared; --model is the one that the report features. TABLE is a CSV, TSV, Excel or Parquet file,
    or a data set's folder.
    """
    from ifusion.evaluation import evaluate
    from ifusion.tables.export.writer import write_table

    with progress_bar("Evaluating") as progress:
        results = evaluate(table, output, progress=progress, **options)
    print_notes(results.attrs["notes"])
    if output is None:
        write_table(results, None)
    else:
        click.echo(f"Wrote {output / 'report.html'}", err=True)
