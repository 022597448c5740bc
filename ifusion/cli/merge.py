"""`ifusion merge`."""

from pathlib import Path

import click

from ifusion.cli.export import dataset_options
from ifusion.cli.progress import print_notes, progress_bar
from ifusion.tables.export.options import ExportOptions


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH...")
@click.option("--key", required=True, type=click.Path(path_type=Path), metavar="KEY", help="The researcher.key.")
@dataset_options
@click.option("--include-pilot", is_flag=True, help="Also merge the scripted participants of `study pilot`.")
@click.option("--remove", multiple=True, metavar="ID_OR_RECEIPT", help="Leave out for good someone who withdrew.")
@click.option("--exclude", multiple=True, metavar="ID_OR_RECEIPT", help="Leave a person out until --include.")
@click.option("--include", multiple=True, metavar="ID_OR_RECEIPT", help="Undo --exclude for this person.")
@click.option("--same-person", multiple=True, metavar="ID", help="All who gave this id are one person, from now on.")
@click.option("--separate", multiple=True, metavar="ID", help="Undo --same-person for this id.")
@click.option("--study", metavar="ID", help="Which study to merge, where two share the key.")
def command(
    paths: tuple[Path, ...],
    key: Path,
    output: Path,
    options: ExportOptions,
    include_pilot: bool,
    remove: tuple[str, ...],
    exclude: tuple[str, ...],
    include: tuple[str, ...],
    same_person: tuple[str, ...],
    separate: tuple[str, ...],
    study: str | None,
) -> None:
    """Merge participants' bundles, or folders and ZIP files of them, into one data set, and list their receipts.

    A bundle that cannot be merged is named while the rest merge, and the exit status is then 1.
    """
    from ifusion.study.results.merge import merge

    with progress_bar("Reading bundles") as progress:
        merged = merge(
            paths,
            key,
            output,
            options,
            include_pilot=include_pilot,
            remove=remove,
            exclude=exclude,
            include=include,
            same_person=same_person,
            separate=separate,
            study=study,
            progress=progress,
        )
    rows = [("Receipt", "UserId", "Session", "Views", "Flags")]
    rows += [
        (each.receipt, each.user, str(each.number), str(each.views), ", ".join(each.flags)) for each in merged.sessions
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    print_notes(merged.notes)
    click.echo(merged.written, err=True)
    if merged.problems:
        raise click.ClickException("\n".join(["These bundles were not merged:", *merged.problems]))
