"""The topics of a table of pages."""

from pathlib import Path

import pandas as pd

from ifusion.preferences.topics.cluster import group_pages
from ifusion.preferences.topics.contents import Contents
from ifusion.preferences.topics.naming import named_topics
from ifusion.preferences.topics.tfidf import Terms
from ifusion.preferences.topics.words import stored_terms
from ifusion.tables.read.raw_table import RawTable, as_text, name_key, quoted, text_series
from ifusion.tables.read.reader import read_table


def pages_file(source: Path) -> Path:
    return source / "pages.csv" if source.is_dir() else source


def topics_of_table(source: Path, count: int | None = None, encoding: str | None = None) -> pd.DataFrame:
    """`PageID` and `Topic` for every page, in order. `attrs["notes"]` says how the table was understood."""
    table = read_table(pages_file(source), encoding, ("PageID", "Title", "Text"))
    pages = pd.DataFrame({name.lower(): _column(table, name) for name in ("PageID", "Title", "Text")})
    if (is_empty := pages["pageid"] == "").any():
        raise table.error("PageID is empty.", int(is_empty.argmax()))
    # A table of views names a page more than once, and perhaps only once with its title.
    pages = pages.mask(pages == "").groupby("pageid", sort=False).first().fillna("").assign(site="")

    contents = Contents()
    for page, title, text in pages.loc[pages["text"] != "", ["title", "text"]].itertuples():
        contents.put(page, {"terms": stored_terms(title, text)})
    terms = Terms.of(contents, pages)
    topics = named_topics(terms, group_pages(terms, count))
    if count and len(topics) < count:
        raise table.error(f"its pages are too few, or say too little, for {count} topics. {len(topics)} were found.")
    names = {page: topic.name for topic in topics for page in topic.pages.tolist()}
    result = pd.DataFrame({"PageID": pages.index, "Topic": pd.Series(names, dtype="str").reindex(pages.index).array})
    result.attrs["notes"] = [*table.notes, f"Topics: {len(topics)}. Pages in one: {len(names):,} of {len(pages):,}."]
    return result


def _column(table: RawTable, name: str) -> "pd.Series[str]":
    found = [each for each in table.cells.columns if name_key(each) == name_key(name)]
    if len(found) > 1:
        raise table.error(f"both {quoted(found[0])} and {quoted(found[1])} could be the column {name}.")
    if found:
        return text_series(as_text(table.cells[found[0]]), table.cells.index).fillna("").str.strip()
    if name != "Text":
        raise table.error(f"there is no column {name}. It has {', '.join(map(quoted, table.cells.columns[:20]))}.")
    return pd.Series("", table.cells.index, dtype="str")
