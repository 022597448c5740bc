"""Outlines, as `capture/outline.js` writes them."""

import json


def outline(*paragraphs, typed=(), nesting=1):
    """`typed` holds the numbers of the paragraphs that are editable."""
    rows = [[-1, "body", {}], *([depth, "div", {}] for depth in range(nesting))]
    for number, text in enumerate(paragraphs):
        rows += [[nesting, "p", {}], [len(rows), number, text, int(number in typed)]]
    return json.dumps([[[len(text.split()), 2, 0] for text in paragraphs], rows])
