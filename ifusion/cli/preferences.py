"""`ifusion preferences`"""

import json
from pathlib import Path

import click

from ifusion.cli.options import data_dir_option, software_rendering_option


@click.command("preferences")
@click.option("--json", "as_json", is_flag=True, help="Print them, and open no window. Works while you browse.")
@click.option("--pages", type=click.IntRange(0), metavar="N", help="With --json, list this many pages.  [default: 50]")
@click.option("--search", default="", metavar="WORDS", help="With --json, list only the pages with these words.")
@data_dir_option
@software_rendering_option
def command(as_json: bool, pages: int | None, search: str, data_dir: Path, software_rendering: bool) -> None:
    """Show what iFusion has inferred that you like."""
    if as_json:
        click.echo(json.dumps(_summary(data_dir, pages, search), indent=2, ensure_ascii=False).encode())
    elif pages is not None or search:
        raise click.UsageError("--pages and --search go with --json.")
    else:
        _open_screen(data_dir, software_rendering)


def _summary(data_dir: Path, pages: int | None, search: str) -> object:
    from ifusion.preferences.cache import current_summary
    from ifusion.preferences.types import PAGES_AT_ONCE, PageQuery, empty_summary
    from ifusion.store.folders import Folder
    from ifusion.store.store import Store

    folder = Folder.personal(data_dir)
    if not folder.database.exists():
        return empty_summary()
    query = PageQuery(search, limit=PAGES_AT_ONCE if pages is None else pages)
    with Store.join(folder) as store:
        if query == PageQuery() and (summary := current_summary(store)):
            return summary
        from ifusion.preferences.summary import Preferences

        preferences = Preferences()
        return {**preferences.summary(store), "pages": preferences.find(store, query).rows}


def _open_screen(data_dir: Path, software_rendering: bool) -> None:
    from ifusion.ui.application import run_window
    from ifusion.ui.home.controller import Home

    run_window(lambda shell: Home(shell, data_dir, None).personal.show_preferences(), data_dir, software_rendering)
