"""`ifusion export`, and the options that it shares with `merge`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ifusion.cli.options import data_dir_option
from ifusion.cli.progress import progress_bar
from ifusion.tables.export.options import FORMATS, ExportOptions

_OTHER_NAMES = {"xlsx": "excel", "sav": "spss"}


def dataset_options(function: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `output`, and the other choices as `options`."""

    @click.option("-o", "--output", required=True, type=click.Path(path_type=Path), metavar="DIR", help="Where to.")
    @click.option("--idle-limit", type=float, metavar="S", help="Recompute: an idle stretch adds at most S s to RT.")
    @click.option(
        "--format",
        "formats",
        multiple=True,
        metavar="|".join(FORMATS),
        help="Write this as well as CSV. Repeat it, or separate several with commas.",
    )
    @click.option("--public", is_flag=True, help="A release fit to publish: measures and ratings under new ids.")
    @click.option("--licence", "--license", default="", metavar="NAME", help="The release's licence, as CC0-1.0.")
    @click.option("--citation", default="", metavar="TEXT", help="How the release is to be cited.")
    @wraps(function)
    def with_options(
        idle_limit: float | None, formats: tuple[str, ...], public: bool, licence: str, citation: str, **others: Any
    ) -> None:
        names = [_OTHER_NAMES.get(name, name) for name in ",".join(formats).lower().replace(",", " ").split()]
        options = ExportOptions(idle_limit, [name for name in names if name != "csv"], public, licence, citation)
        function(options=options, **others)

    return with_options


@click.command()
@dataset_options
@data_dir_option
def command(output: Path, options: ExportOptions, data_dir: Path) -> None:
    """Write your own browsing as a data set. It works while iFusion is open, and never includes a study's data."""
    from ifusion.store.folders import Folder
    from ifusion.store.store import Store
    from ifusion.tables.export.dataset import export_store

    with Store.join(Folder.personal(data_dir)) as store, progress_bar("Reading sessions") as progress:
        written = export_store(store, output, options, progress)
    click.echo(written, err=True)
