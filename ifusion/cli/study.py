"""`ifusion study`: make, check, pack and pilot a study."""

from pathlib import Path

import click

from ifusion.cli import study_power
from ifusion.cli.options import data_dir_option

study_argument = click.argument("path", metavar="STUDY", type=click.Path(path_type=Path))
folder_option = click.option("-o", "--output", type=click.Path(path_type=Path), required=True, metavar="DIR")


@click.group("study")
def command() -> None:
    """Make, check, pack and pilot a study.

    A STUDY is its folder, its study.toml or its packed file.
    """


command.add_command(study_power.command)


@command.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--template", default="surfing", show_default=True, metavar="surfing|basket|pairs|search|diary")
def new(folder: Path, template: str) -> None:
    """Write DIR/study.toml and the private DIR/researcher.key."""
    from ifusion.study.definition.packing import BACKUP_REMINDER
    from ifusion.study.definition.templates import new_study

    path = new_study(folder, template)
    click.echo(f"Made {path}. Edit it, then run `ifusion study check` on it.\n{BACKUP_REMINDER}")


@command.command()
@study_argument
def check(path: Path) -> None:
    """Name the line and cause of each mistake."""
    from ifusion.study.definition.loading import advice, load_study

    study = load_study(path)
    for note in advice(study):
        click.echo(f"Note: {note}.", err=True)
    click.echo(f"{study.path}: no mistakes found.")


@command.command()
@study_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="By default, beside study.toml.")
def pack(path: Path, output: Path | None) -> None:
    """Make the one file that participants get."""
    from ifusion.study.definition import packing
    from ifusion.study.definition.loading import advice, load_study

    study = load_study(path)
    packed = packing.pack(study, output)
    for note in advice(study):
        click.echo(f"Note: {note}.", err=True)
    click.echo(packed)
    click.echo(f"Give that file to participants. {packing.BACKUP_REMINDER}", err=True)


@command.command()
@study_argument
@folder_option
def ethics(path: Path, output: Path) -> None:
    """Write a data inventory and a draft information sheet."""
    from ifusion.study.definition.loading import load_study
    from ifusion.study.reports.ethics import write_ethics_documents

    for file in write_ethics_documents(load_study(path), output):
        click.echo(file)


@command.command()
@study_argument
@click.option("--participants", type=click.IntRange(1, 10_000), default=10, show_default=True, metavar="N")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same behaviour.")
@click.option("--behaviour", metavar="NAME", help="How they act. A name that is not known lists those that are.")
@click.option("--send", is_flag=True, help="Also send each bundle as [send] says, and fail if one does not arrive.")
@folder_option
def pilot(path: Path, participants: int, seed: int, behaviour: str | None, send: bool, output: Path) -> None:
    """Play scripted participants, whose bundles are marked as pilot data."""
    from ifusion.cli.progress import progress_bar
    from ifusion.errors import InputError
    from ifusion.i18n import tr
    from ifusion.study.definition.loading import load_study
    from ifusion.study.pilot import run_pilot, send_pilot

    study = load_study(path)
    if send and not study.settings.send.is_on:
        raise InputError("--send needs a [send] table that says where to", study.path)
    with progress_bar("Piloting") as progress:
        files = run_pilot(study, participants, output, seed, behaviour, progress)
    bundles = tr("counts.bundles", count=len(files))
    click.echo(f"Wrote {bundles} of scripted data to {output}. To merge scripted data, add --include-pilot.")
    if send:
        with progress_bar("Sending") as progress:
            failures = send_pilot(study, files, progress)
        click.echo(f"Arrived at {study.settings.send.host}: {len(files) - len(failures):,} of {bundles}.")
        if failures:
            raise click.ClickException("\n".join(["These bundles did not arrive:", *failures]))


@command.command()
@click.argument("path", metavar="[STUDY]", type=click.Path(path_type=Path), required=False)
def texts(path: Path | None) -> None:
    """Print every text that a participant reads, as TOML to translate."""
    from ifusion.i18n.translator import Translator
    from ifusion.study.definition.loading import load_study
    from ifusion.study.definition.texts import texts_as_toml

    click.echo(texts_as_toml(load_study(path).tr if path else Translator()).encode(), nl=False)


@command.command()
def reference() -> None:
    """Print every key of study.toml, as Markdown."""
    from ifusion.study.definition.reference import reference

    click.echo(reference().encode(), nl=False)


@command.command()
@data_dir_option
@click.option("--erase", metavar="ENROLMENT", help="Erase this one, named as in the first column.")
def enrolments(data_dir: Path, erase: str | None) -> None:
    """List who has taken part on this computer.

    For a lab: find a forgotten id, or erase what a participant left behind.
    """
    from ifusion.errors import InputError
    from ifusion.study.run import enrolments

    found = {each.folder.path.name: each for each in enrolments.enrolments(data_dir)}
    if erase is not None:
        if erase not in found:
            raise InputError(f"there is no enrolment {erase} in {data_dir}")
        found[erase].folder.erase()
        click.echo(f"Erased {erase}.")
        return
    for name, each in found.items():
        progress = each.progress
        place = f"session {progress.number_of(progress.sessions[-1])} of {progress.session_count}: {progress.place}"
        title = "".join(filter(str.isprintable, progress.title))
        click.echo("\t".join((name, progress.participant, progress.consent.given[:16] + "Z", place, title)))
    if not found:
        click.echo(f"Nobody has taken part in a study in {data_dir}.", err=True)
