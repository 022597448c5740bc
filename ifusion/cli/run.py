"""`ifusion run`: take part in a study."""

import sys
from pathlib import Path

import click

from ifusion.cli.options import camera_option, data_dir_option, software_rendering_option


@click.command()
@click.argument("path", metavar="STUDY", type=click.Path(path_type=Path))
@click.option("--participant", metavar="ID", help="Use this id. If it has been used here, that person carries on.")
@data_dir_option
@camera_option
@software_rendering_option
def command(path: Path, participant: str | None, data_dir: Path, camera: str | None, software_rendering: bool) -> None:
    """Take part in a study, or carry on with it. STUDY is the file that the researcher gave you."""
    from ifusion.ui.application import run_window
    from ifusion.ui.home.controller import show_home
    from ifusion.ui.shell import Shell
    from ifusion.ui.study.controller import open_study, take_part

    def start(shell: Shell) -> None:
        take_part(shell, data_dir, path, camera, participant, lambda: show_home(shell, data_dir, camera))

    if not getattr(sys, "frozen", False):  # a terminal gets the message at once; after a double click, the window does
        open_study(path, camera, participant)
    run_window(start, data_dir, software_rendering)
