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
    from ifusion.gaze.camera import check_source, parse_camera
    from ifusion.study.definition.loading import load_study
    from ifusion.ui.application import run_window
    from ifusion.ui.home.controller import show_home
    from ifusion.ui.shell import Shell
    from ifusion.ui.study.controller import StudyFlow, check_arguments, take_part

    def start_app(shell: Shell) -> None:
        take_part(shell, data_dir, path, camera, participant, lambda: show_home(shell, data_dir, camera))

    if getattr(sys, "frozen", False):  # after a double click there is no terminal, so the window says what is wrong
        run_window(start_app, data_dir, software_rendering)
        return

    study = load_study(path)
    check_arguments(study, camera, participant)
    check_source(parse_camera(camera))

    def start(shell: Shell) -> None:
        StudyFlow(shell, data_dir, study, camera, lambda: show_home(shell, data_dir, camera)).begin(participant)

    run_window(start, data_dir, software_rendering)
