"""The study file's reference page, made from the schema: `ifusion study reference > docs/study-file.md`."""

import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from ifusion.resources import PACKED_SUFFIX
from ifusion.study.definition.errors import table_in
from ifusion.study.definition.loading import MAX_SOURCE_BYTES
from ifusion.study.definition.schema import STUDY_FORMAT, Question, StudySettings
from ifusion.study.definition.study import MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES
from ifusion.study.definition.texts import TEXT_TABLES
from ifusion.study.steps.registry import PROTOCOLS

_KINDS = {str: "text", int: "whole number", float: "number", bool: "true or false", list: "list", dict: "table"}
_BOUNDS = {"gt": "above", "ge": "from", "le": "up to"}

_OPENING = f"""# The study file

<!-- Made by `ifusion study reference`. Change the schema, not this page. -->

A study is a folder with a `study.toml` in UTF-8. This page lists every key of format {STUDY_FORMAT}.
[The researchers' guide](researchers.md) shows how to use them. `ifusion study check` names the line of any mistake.
"""

_CLOSING = f"""## Texts

Every text of a study can be replaced under {", ".join(f"`[texts.{name}]`" for name in TEXT_TABLES)}.
`ifusion study texts` prints them all, ready to translate. Words in braces are filled in by the program. A replacement
may leave them out, but cannot add others. Texts are shown as they are: markup is not interpreted. The system's own
print and file dialogs stay in the system's language.

```toml
[texts.study]
several_sessions = "Es gibt {{total}} solche Sitzungen."
```

## Domains

| Rule | Matches | Does not match |
|---|---|---|
| `example.org` | `example.org`, `news.example.org`, on any port, in any case | `notexample.org`, `example.org.test` |
| `localhost:8000` | That port only | `localhost:8001` |
| `bücher.example` | Also `xn--bcher-kva.example` | `bucher.example` |
| `*` | Every site | Local files |

A rule applies to each tab's own address, after redirects and in pop-ups. What a page embeds from other sites is part of
that page.

## The packed file and its limits

`ifusion study pack` writes a ZIP named `*{PACKED_SUFFIX}`. It holds the study file, without comments, and the files
that the study names, which must lie inside the study's folder. Anyone who has it can read it, the completion code and
debriefing included.

| What | At most |
|---|---|
| `study.toml` | {MAX_SOURCE_BYTES >> 10} KB |
| Files | {MAX_FILES:,} |
| One file | {MAX_FILE_BYTES >> 20} MB |
| All files | {MAX_TOTAL_BYTES >> 20} MB |
"""


def _takes(field: FieldInfo) -> str:
    annotation: Any = field.annotation
    if get_origin(annotation) is Literal:
        return ", ".join(f"`{json.dumps(choice)}`" for choice in get_args(annotation))
    kind = next(_KINDS[each] for each in (annotation, get_origin(annotation), *get_args(annotation)) if each in _KINDS)
    bounds = [
        f"{word} {getattr(limit, name):g}"
        for limit in field.metadata
        for name, word in _BOUNDS.items()
        if hasattr(limit, name)
    ]
    return " ".join([kind, *bounds])


def _section(heading: str, model: type[BaseModel], note: str = "") -> Iterator[str]:
    yield f"## {heading}\n"
    if note:
        yield f"{note}\n"
    yield "| Key | Takes | Default | Meaning |\n|---|---|---|---|"
    inner = {name: table for name, field in model.model_fields.items() if (table := table_in(field.annotation))}
    for name, field in model.model_fields.items():
        if name not in inner:
            value = field.get_default(call_default_factory=True)
            default = "required" if field.is_required() else "" if value is None else f"`{json.dumps(value)}`"
            yield f"| `{name}` | {_takes(field)} | {default} | {' '.join((field.description or '').split())} |"
    yield ""
    for name, table in inner.items():
        if table is not Question:
            yield from _section(f"`[{name}]`", table)


def reference() -> str:
    parts = [_OPENING, *_section("At the top of the file", StudySettings)]
    for name, protocol in PROTOCOLS.items():
        parts += _section(f"`[{name}]`", protocol, f"{protocol.summary}.")
    parts += _section("`[[before]]` and `[[after]]`", Question, "One table for each question, in the order asked.")
    return "\n".join([*parts, _CLOSING])
