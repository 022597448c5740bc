"""`ifusion predict`"""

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

_DECIMALS = 8  # enough that the probabilities still add up to 1
# Not the predictions.csv of a report.
_HEADER = r"(?!Split,UserId,PageID,ER,PR,).*,PR(,P-?\d+){2,}(,(Expected|Baseline|[^,]+_(added|value|usual)))*"


@click.command()
@table_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="OUT.csv", help="Else standard output.")
@click.option("--from", "trained", type=click.Path(path_type=Path), metavar="MODEL.json", help="Use a trained model.")
@model_option
@signals_option
@judgment_option
@scale_option
@decision_option
@threshold_option
@click.option("--explain", "explained", is_flag=True, help="Add what each indicator contributed (personal only).")
@encoding_option
def command(table: Path, output: Path | None, trained: Path | None, model: str | None, **options: Any) -> None:
    """Infer a rating for every row of a table.

    Adds the predicted rating PR and a probability for each rating, such as P1 to P5. The model is fitted on the table's
    rated rows, unless --from names one. TABLE is a CSV, TSV, Excel or Parquet file, or a data set's folder.
    """
    from ifusion.atomic import check_file
    from ifusion.fusion.api import predict
    from ifusion.fusion.registry import model_class_named
    from ifusion.tables.export.writer import table_output, write_table

    if trained and model:
        raise click.UsageError("Give --from or --model, not both: a model file says which model it holds.")
    kind = table_output("a table of predictions", _HEADER)
    check_file(output, kind, [table, trained])
    predicted = predict(table, trained or (model_class_named(model).name if model else None), **options)
    print_notes(predicted.attrs["notes"])
    write_table(predicted.round(dict.fromkeys(predicted.loc[:, "PR":].columns, _DECIMALS)), output, kind)
