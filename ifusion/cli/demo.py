"""`ifusion demo`"""

from pathlib import Path

import click

from ifusion.cli.options import camera_option, data_dir_option, software_rendering_option


@click.command("demo")
@click.option("--scripted", is_flag=True, help="Play it with scripted input, with or without a display.")
@click.option("-o", "--out", type=click.Path(path_type=Path), metavar="DIR", help="For the export and screenshots.")
@camera_option
@data_dir_option
@software_rendering_option
def command(scripted: bool, out: Path | None, camera: str | None, data_dir: Path, software_rendering: bool) -> None:
    """Try a short study on a built-in site, with no network."""
    if scripted != bool(out):
        raise click.UsageError("--scripted and -o DIR go together.")
    from ifusion.gaze.source import CameraChoice
    from ifusion.ui.application import run_window
    from ifusion.ui.demo.controller import Demo
    from ifusion.ui.home.controller import given_camera, tidy_up

    choice = given_camera(camera)
    if out:
        from ifusion.ui.demo.script import play_demo

        play_demo(out, choice or CameraChoice(None), lambda step: click.echo(step, err=True), software_rendering)
        click.echo(f"The data set, marked as scripted, and the screenshots are in {out}", err=True)
    else:
        tidy_up(data_dir)
        run_window(lambda shell: Demo(shell, data_dir, choice, shell.close).introduce(), data_dir, software_rendering)
