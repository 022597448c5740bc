"""Parts of pages that a researcher names by CSS selector."""

from collections.abc import Iterator, Sequence

from ifusion.study.settings import ConfigModel, FilledLine, Mistake, Name

MOST_AREAS = 20


class Area(ConfigModel):
    """A part of the pages. For each element in it, `areas.csv` has its position, time in view, hovering and clicks."""

    name: Name
    """Its name in `areas.csv`."""
    selector: FilledLine
    """The CSS selector of its elements, such as `#results > li`. Frames and shadow roots are not searched."""


def area_mistakes(areas: Sequence[Area]) -> Iterator[Mistake]:
    for index, area in enumerate(areas):
        if any(area.name == earlier.name for earlier in areas[:index]):
            yield Mistake(("areas", index, "name"), f'"{area.name}" is already the name of another area')
        if fault := _selector_fault(area.selector):
            yield Mistake(("areas", index, "selector"), f'"{area.selector}" {fault}')


def _selector_fault(selector: str) -> str:
    from cssselect2 import SelectorError, compile_selector_list  # type: ignore[import-untyped]

    try:
        compiled = compile_selector_list(selector)
    except SelectorError as error:
        cause = ": ".join(part for part in error.args if isinstance(part, str))
        return f"is not a CSS selector that can be used here ({cause.rstrip('.')})"
    except (RecursionError, SyntaxError):  # it is compiled to Python
        return "has too many parts"
    if any(each.pseudo_element for each in compiled):
        return "names a pseudo-element, which cannot be measured"
    try:  # CSS closes what is left open at the end, but that is seldom what was meant
        is_closed = len(compile_selector_list(f"{selector},a")) > len(compiled)
    except SelectorError:
        is_closed = False
    return "" if is_closed else "leaves a bracket or a quotation mark open"
