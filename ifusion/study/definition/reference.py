"""The study file's reference page, made from the schema: `ifusion study reference > docs/study-file.md`."""

import json
from collections.abc import Collection, Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from ifusion.resources import PACKED_SUFFIX
from ifusion.study.definition.errors import table_in
from ifusion.study.definition.flow import (
    GROUP,
    MAX_STEPS,
    EntrySettings,
    FlowSettings,
    GroupSettings,
    StepEntrySettings,
)
from ifusion.study.definition.loading import MAX_SOURCE_BYTES
from ifusion.study.definition.study import MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES
from ifusion.study.definition.texts import TEXT_TABLES
from ifusion.study.settings import STUDY_FORMAT
from ifusion.study.steps.base import Step
from ifusion.study.steps.registry import STEP_TYPES

_KINDS = {str: "text", int: "whole number", float: "number", bool: "true or false", list: "list", dict: "table"}
_BOUNDS = {"gt": "above", "ge": "from", "le": "up to"}

_OPENING = f"""# The study file

<!-- Made by `ifusion study reference`. Change the schema, not this page. -->

A study is a folder with a `study.toml` in UTF-8. This page lists every key of format {STUDY_FORMAT}.
[The researchers' guide](researchers.md) shows how to use them. `ifusion study check` names the line of any mistake.
"""

_CLOSING = f"""## Format 1

A file with `format = 1` has no `[[steps]]`, `[conditions]` or `[[periods]]`. It names one task, and stands for these:

| Step id | Type | Its settings are |
|---|---|---|
| `before` | `questions` | One `[[before]]` table for each question |
| `camera` | `camera` | |
| `task` | `browse`, `basket` or `pairs` | Under `[surfing]`, `[basket]` or `[pairs]`, whichever `protocol` names |
| `rating` | `rate` | Only with `protocol = "surfing"` |
| `after` | `questions` | One `[[after]]` table for each question |

`protocol` and the task's `instructions` stand at the top of the file. The task has no `id` or `search`.
`count_removed` is `false` there unless it is set, and `control_pairs` is 0.

## Texts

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
that the study names, which must lie inside the study's folder. Anyone who has it can read it, the completion code, the
debriefing and `[send]` included.

| What | At most |
|---|---|
| `study.toml` | {MAX_SOURCE_BYTES >> 10} KB |
| Steps | {MAX_STEPS} |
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


def _rows(model: type[BaseModel], skip: Collection[str] = ()) -> Iterator[str]:
    for name, field in model.model_fields.items():
        if name not in skip and not table_in(field.annotation):
            value = field.get_default(call_default_factory=True)
            default = "required" if field.is_required() else "" if value is None else f"`{json.dumps(value)}`"
            yield f"| `{name}` | {_takes(field)} | {default} | {' '.join((field.description or '').split())} |"


def _section(heading: str, note: str, *rows: str) -> list[str]:
    table = ["| Key | Takes | Default | Meaning |\n|---|---|---|---|", *rows, ""] if rows else []
    return [f"{heading}\n", *([f"{note}\n"] if note else []), *table]


def _inner_sections(model: type[BaseModel], heading: str) -> Iterator[str]:
    for name, field in model.model_fields.items():
        if table := table_in(field.annotation):
            named = f"[{name}]" if get_origin(field.annotation) is list and "[[" not in heading else name
            yield from _section(heading.format(named), field.description or "", *_rows(table))


def reference() -> str:
    parts = [_OPENING, *_section("## At the top of the file", "", *_rows(FlowSettings))]
    parts += _inner_sections(FlowSettings, "## `[{}]`")
    blanks = "`{participant}` and `{condition}` are filled in wherever they stand in a step's texts and addresses."
    parts += _section(
        "## `[[steps]]`", f"Every step takes these keys. {blanks}", *_rows(StepEntrySettings), *_rows(Step)
    )
    for name, kind in STEP_TYPES.items():
        parts += _section(f'### `type = "{name}"`', kind.__doc__ or "", *_rows(kind, Step.model_fields))
        parts += _inner_sections(kind, "#### `[[steps.{}]]`")
    rows = _rows(GroupSettings, EntrySettings.model_fields)
    parts += _section(f'### `type = "{GROUP}"`', f"{GroupSettings.__doc__} It has no `id` or `when`.", *rows)
    return "\n".join([*parts, _CLOSING])
