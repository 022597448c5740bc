"""SPSS files."""

from pathlib import Path

import pandas as pd
import pyreadstat

from ifusion.errors import InputError
from ifusion.tables.read.header import MAX_CELLS
from ifusion.tables.read.raw_table import BLANKS


def read_spss(path: Path, with_labels: bool) -> pd.DataFrame:
    """With `with_labels`, a column in which every code has a label holds the labels."""
    try:
        _, about = pyreadstat.read_sav(path, metadataonly=True)
        most_rows = MAX_CELLS // (about.number_columns or 1)
        frame: pd.DataFrame = pyreadstat.read_sav(path, row_limit=min(about.number_rows or most_rows, most_rows))[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(f"this SPSS file is damaged ({error}).", path) from error
    if len(frame) == most_rows:
        raise InputError(f"the table has more than {MAX_CELLS:,} cells.", path)
    for name, cells in frame.items():
        labels = about.variable_value_labels.get(str(name))
        if with_labels and labels and name != frame.columns[0] and cells.dropna().isin(list(labels)).all():
            frame[name] = cells.map(labels).astype("str")
        elif isinstance(cells.dtype, pd.StringDtype):
            frame[name] = cells.str.strip(BLANKS).replace("", None)
    return frame
