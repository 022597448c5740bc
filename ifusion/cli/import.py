"""`ifusion import`"""

from contextlib import suppress
from pathlib import Path

import click

from ifusion.cli.options import data_dir_option
from ifusion.cli.progress import print_notes, progress_bar


def _domains(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    from ifusion.recording.importing.screening import host_in

    domains = []
    for site in ",".join(given).replace(",", " ").split():
        try:
            host = host_in(site if "://" in site or site == "file:" else f"http://{site.lstrip('*.')}")
            domains.append(host.encode("idna").decode().removeprefix("www.") if host is not None else None)
        except UnicodeError:
            domains.append(None)
        if domains[-1] is None:
            raise click.BadParameter(f"{site} is not the name of a site, such as example.org.")
    return [domain for domain in domains if domain is not None]


@click.command("import")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option(
    "--leave-out",
    multiple=True,
    metavar="SITE",
    callback=_domains,
    help="A site not to import, with its subdomains, or file: for local files. Repeat it, or use commas.",
)
@click.option("--sites", is_flag=True, help="Only list the sites that would be imported.")
@click.option("--restore-forgotten", is_flag=True, help="Also bring back what you imported before and then forgot.")
@data_dir_option
def command(path: Path | None, leave_out: list[str], sites: bool, restore_forgotten: bool, data_dir: Path) -> None:
    """Bring in history and bookmarks from Chrome, Edge, Brave, Chromium or Firefox.

    PATH is a profile's folder or its history file. Without it, the profiles on this computer are listed.
    """
    from ifusion.recording.forgetting import finish_forgetting
    from ifusion.recording.importing.importer import Importer
    from ifusion.recording.importing.reading import read_history
    from ifusion.store.folders import AlreadyOpenError, Folder
    from ifusion.store.store import Store

    if path is None:
        return _list_profiles()
    folder = Folder.personal(data_dir)
    with suppress(AlreadyOpenError), Store.open(folder) as store:  # an open window has done this
        finish_forgetting(store)
    with Store.join(folder) as store:
        importer = Importer(store, read_history(path, folder), restore_forgotten)
        if sites:
            click.echo("   Views  Bookmarks  Site")
            for each in importer.sites():
                note = "" if each.keeps_titles else "  (signed in: no titles)"
                click.echo(f"{each.views:8,}  {each.bookmarks:9,}  {each.site or 'file:'}{note}")
            return None
        with progress_bar("Importing page views") as progress:
            outcome = importer.run(leave_out, progress)
    print_notes(outcome.notes)
    return click.echo(outcome, err=True)


def _list_profiles() -> None:
    from ifusion.recording.importing.profiles import find_profiles

    profiles = find_profiles()
    for profile in profiles:
        click.echo(f"{profile.browser} ({profile.name}): {profile.history.parent}")
    advice = "To import one" if profiles else "No profile of another browser is in its usual place. If you have one"
    click.echo(f"{advice}, give its folder: ifusion import PATH", err=True)
