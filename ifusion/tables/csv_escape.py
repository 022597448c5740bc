"""Keeps text in a CSV file from running as a spreadsheet formula, in a way that our reader undoes exactly."""

import pyarrow as pa
import pyarrow.compute as pc

_STARTS_FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
_HARMLESS = r"^(-|[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)$"


def escape_formulas(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """With an apostrophe before each text that a spreadsheet would compute."""
    risky = pc.match_substring_regex(text, _STARTS_FORMULA)
    if not pc.any(risky).as_py():
        return text
    risky = pc.and_not(risky, pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(risky, pc.utf8_replace_slice(text, 0, 0, "'"), text)


def unescape_formulas(text: pa.ChunkedArray) -> pa.ChunkedArray:
    marked = pc.starts_with(text, "'")
    if not pc.any(marked).as_py():
        return text
    marked = pc.and_(marked, pc.match_substring_regex(text, _STARTS_FORMULA))
    return pc.if_else(marked, pc.utf8_slice_codeunits(text, 1), text)
