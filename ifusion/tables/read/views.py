"""Reads and checks a table of page views."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ifusion.errors import InputError
from ifusion.signals.columns import LI_INDICATORS, PAGE_VIEWS, Column
from ifusion.signals.scale import RATING_POINTS
from ifusion.tables.read.column_names import PERCENT, SECONDS_IN, known_columns, unit_of
from ifusion.tables.read.numbers import has_decimal_commas, read_numbers, read_shares
from ifusion.tables.read.rating_scale import Described, StatedScale, checked_points, dataset_folder, described
from ifusion.tables.read.raw_table import RawTable, as_text, first_true, measured, name_key, quoted, text_series
from ifusion.tables.read.reader import Source, read_table
from ifusion.tables.read.times import read_times
from ifusion.tables.schema import RATED_PAGES

_IDS = ("UserId", "PageID")
_RATING = next(column for column in PAGE_VIEWS if column.name == "ER")
_RATED_ONCE = ("UserId", "SessionId", "Step", "PageID")
_IN_DATA_SET = ("page_views.csv", "page_views.csv.gz", "page_views.parquet", "page_views.sav", "dataset.xlsx")
_YES = ("t", "true", "y", "yes", "1", "1.0", "1,0", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "si", "是")
_NO = ("f", "false", "n", "no", "0", "0.0", "0,0", "falsch", "nein", "faux", "non", "falso", "否")


def read_views(
    source: Source,
    encoding: str | None = None,
    signals: Collection[str] = (),
    judgment: str | None = None,
    scale: StatedScale = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, SPSS or Parquet file, a data set's folder or a data frame, and check every value.

    The result has the rows in order, under the registry's column names. A data frame keeps its index. Ids are text,
    numbers are floats with NaN where not measured, and PS is a nullable boolean. Other columns are carried along;
    those that `signals` names are read as numbers. `attrs["notes"]` lists what was assumed or skipped.

    `judgment` names a column, or a further judgment of a study, that takes the place of `ER`. `scale` is its lowest and
    highest rating, as in (0, 3): by default what the data set says, or else 1 to 5. `attrs["scale"]` keeps it.
    """
    return indexed_like(source, numbered_views(source, encoding, signals, judgment, scale))


def indexed_like(source: Source, rows: pd.DataFrame) -> pd.DataFrame:
    """Give rows made from a data frame its index, so that they line up when assigned to it."""
    if isinstance(source, pd.DataFrame):
        # pandas cannot group or sort by a name that is both a column and a level.
        names = [None if name in rows.columns else name for name in source.index.names]
        rows.index = source.index.set_names(names)
    return rows


def numbered_views(
    source: Source,
    encoding: str | None = None,
    signals: Collection[str] = (),
    judgment: str | None = None,
    scale: StatedScale = None,
    *,
    in_order: bool = True,
    usual: range = RATING_POINTS,
) -> pd.DataFrame:
    """As `read_views`, but numbered from 0, since a caller's index may repeat.

    Only `in_order` needs the dates. `usual` is the scale if nothing says another.
    """
    stated = checked_points(scale)
    if not isinstance(source, pd.DataFrame) and Path(source).is_dir():
        files = [file for name in _IN_DATA_SET if (file := Path(source) / name).is_file()]
        if not files:
            raise InputError("this folder is not a data set: it has no page_views.csv.", source)
        source = files[0]
    table = read_table(source, encoding, [column.name for column in PAGE_VIEWS])
    known = {name: each for name, each in known_columns(table, signals).items() if in_order or each.type != "time"}
    own_signals = [name for name in table.cells.columns if name in signals and name not in known]
    _require_columns(table, list(known.values()), bool(own_signals))
    folder = None if isinstance(source, pd.DataFrame) else dataset_folder(Path(source))
    further = None
    if judgment is not None and name_key(judgment) != "er":
        further = _further_judgment(table, folder, judgment, signals)
    about = described(folder, further[1] if further else "ER")
    if isinstance(source, pd.DataFrame) and not further:
        about = Described(checked_points(source.attrs.get("scale")), source.attrs.get("question", ""))
    points = stated or about.points or usual
    rating = replace(_RATING, minimum=points[0], maximum=points[-1])

    columns: dict[str, object] = {}
    for name, cells in table.cells.items():
        if known.get(str(name)) == _RATING:
            columns["ER"] = np.nan if further else read_column(table, str(name), rating)
        elif column := known.get(str(name)):
            columns[column.name] = read_column(table, str(name), column)
        elif name in own_signals or (table.separator not in ("", ",") and has_decimal_commas(cells)):
            columns[str(name)] = cells.astype(float) if cells.dtype.kind == "b" else read_shares(table, str(name))
        else:
            columns[str(name)] = cells
    frame = pd.DataFrame(columns, index=table.cells.index, copy=False).reset_index(drop=True)
    if further:
        frame["ER"] = _judged(frame, table, *further, rating)
        table.note(f"ER is taken from {quoted(further[1])}.")
    if points != RATING_POINTS or about.points:
        frame.attrs["scale"] = [points[0], points[-1]]
    if question := about.wording or (f"The column “{further[1]}”." if further else ""):
        frame.attrs["question"] = question
    frame.attrs["notes"] = list(dict.fromkeys(table.notes))  # a frame that is read again brings its notes along
    return frame


def _further_judgment(
    table: RawTable, folder: Path | None, judgment: str, signals: Collection[str]
) -> tuple[RawTable, str]:
    """The table that holds it, and its heading there."""
    taken = {name_key(name) for name in (*signals, *(column.name for column in (*PAGE_VIEWS, *RATED_PAGES)))}
    if name_key(judgment) in taken:
        raise table.error(f"{quoted(judgment)} cannot be the judgment: it is a signal, or says which view a row is.")
    holders = [table]
    if folder and (folder / "rated_pages.csv").is_file():
        holders.append(read_table(folder / "rated_pages.csv", expected=_RATED_ONCE))
    others = [(holder, name) for holder in holders for name in holder.cells.columns if name_key(name) not in taken]
    if found := [(holder, name) for holder, name in others if name_key(name) == name_key(judgment)]:
        return found[0]
    names = ", ".join(list(dict.fromkeys(quoted(name) for _, name in others))[:20]) or "none"
    raise table.error(f"there is no judgment {quoted(judgment)}. A study's first is ER. The other columns: {names}.")


def _judged(
    views: pd.DataFrame, table: RawTable, holder: RawTable, heading: str, rating: Column
) -> NDArray[np.float64]:
    """A further judgment, for each view."""
    values = _measures(holder, heading, rating)
    if holder is table:
        return values
    keys = [name for name in _RATED_ONCE if name in views and name in holder.cells]
    if not set(_IDS) <= set(keys):
        raise holder.error("the header lacks UserId or PageID.")
    pages = pd.DataFrame({name: read_column(holder, name, Column(name, "text", "")) for name in keys}).assign(ER=values)
    return views[keys].astype("str").merge(pages.drop_duplicates(keys), how="left")["ER"].to_numpy(np.float64)


def _require_columns(table: RawTable, known: list[Column], has_own_signal: bool) -> None:
    lacking = [f"the column {name}" for name in _IDS if all(column.name != name for column in known)]
    if not has_own_signal and not any(column.indicator for column in known):
        lacking.append(f"an indicator column, such as {', '.join(LI_INDICATORS[:-1])} or {LI_INDICATORS[-1]}")
    if lacking:
        names = ", ".join(quoted(name) for name in table.cells.columns[:20])
        cause = f"the header lacks {' and '.join(lacking)}. It has {names or 'no names'}."
        raise InputError(cause, table.file or "The table", table.header_line)


def read_column(table: RawTable, name: str, column: Column) -> object:
    if column.type == "flag":
        return _flags(table, name)
    if column.type in ("number", "integer"):
        return _measures(table, name, column)
    if column.type == "time":
        times = read_times(table, name)
        if 0 < (empty := int(times.isna().sum())) < len(times):
            table.note(f"rows with no {column.name} count as following their user's row before: {empty:,}.")
        return times
    text = pc.utf8_trim_whitespace(as_text(table.cells[name]))
    if column.name == "SessionId":  # R's NA would make one session of all the views that have none
        text = measured(text)
    if column.name in _IDS and (row := first_true(pc.fill_null(pc.equal(text, ""), True))) is not None:
        raise table.error(f"{column.name} is empty. Every row needs one.", row)
    return text_series(text, table.cells.index)


def _flags(table: RawTable, name: str) -> pd.Series:
    cells = table.cells[name]
    if cells.dtype.kind == "b":
        return cells.astype("boolean")
    encoded = as_text(cells).combine_chunks().dictionary_encode()
    spellings = pc.utf8_lower(measured(encoded.dictionary))
    answers = pc.index_in(spellings, pa.array(_YES + _NO))
    if (bad := first_true(pc.and_(answers.is_null(), spellings.is_valid()))) is not None:
        row = pc.index(encoded.indices, bad).as_py()
        raise table.error(f"{name} is {quoted(cells.iloc[row])}, but must be T or F (or yes, no, 1, 0).", row)
    flags = pc.less(answers, len(_YES)).take(encoded.indices)
    return pd.Series(flags.to_pandas(types_mapper=lambda _: pd.BooleanDtype()).array, index=cells.index)


def _measures(table: RawTable, name: str, column: Column) -> NDArray[np.float64]:
    unit = unit_of(table, name, column)
    if column.unit == "seconds" and table.cells[name].dtype.kind == "m":
        values, unit = table.cells[name].dt.total_seconds().to_numpy(np.float64, na_value=np.nan), ""
    elif column.maximum == 1 and column.name != "ER":
        # A workbook shows 26% but holds 0.26, whatever the heading says.
        is_fraction = table.cells[name].dtype.kind == "f" and table.cells[name].max() <= 1
        values = read_shares(table, name, unit in PERCENT and not is_fraction)
    else:
        values = read_numbers(table, name, whole=column.type == "integer")
    lowest = -np.inf if column.minimum is None else column.minimum
    highest = np.inf if column.maximum is None else column.maximum
    if column.name == "ScrollDepth":  # other loggers count in percent, or overshoot on pages that grow
        highest = np.inf
        if beyond := int((values > 1).sum()):
            table.note(f"values of ScrollDepth above 1 were kept as they are: {beyond:,}.")
    wrong = (values < lowest) | (values > highest)
    if column.name == "ER":
        wrong |= np.floor(values) < values
        rule = (
            f"a rating is a whole number from {lowest:g} to {highest:g}. Leave it empty where there is none. "
            "If the ratings are on another scale, state it, as in --scale 0-3"
        )
    elif highest < np.inf:
        rule = f"it must be from {lowest:g} to {highest:g}"
    else:
        rule = f"it must be at least {lowest:g}" if lowest else "it cannot be negative. Leave it empty if not measured"
    if wrong.any():
        row, others = int(wrong.argmax()), int(wrong.sum()) - 1
        more = f" Later rows with the same fault: {others:,}." if others else ""
        called = name if column.name == "ER" else column.name
        raise table.error(f"{called} is {values[row]:g}, but {rule}.{more}", row)
    return _in_seconds(table, name, unit, values) if column.unit == "seconds" else values


def _in_seconds(table: RawTable, name: str, unit: str, values: NDArray[np.float64]) -> NDArray[np.float64]:
    if unit not in SECONDS_IN:
        raise table.error(f"the unit of {quoted(name)} is not understood. Give the times in s, ms, min or h.")
    if SECONDS_IN[unit] == 1:
        return values
    table.note(f"{quoted(name)} was converted from {unit} to seconds.")
    return np.round(values * SECONDS_IN[unit], 6)
