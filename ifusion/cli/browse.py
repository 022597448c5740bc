"""`ifusion browse`"""

from pathlib import Path

import click

from ifusion.cli.options import camera_option, data_dir_option, software_rendering_option


@click.command("browse")
@click.argument("url", required=False)
@camera_option
@data_dir_option
@software_rendering_option
def command(url: str | None, camera: str | None, data_dir: Path, software_rendering: bool) -> None:
    """Browse the web, recorded for you alone."""
    from ifusion.ui.application import run_window
    from ifusion.ui.home.controller import Home

    if url and "://" not in url and Path(url).is_file():
        url = Path(url).resolve().as_uri()
    run_window(
        lambda shell: Home(shell, data_dir, camera).personal.browse(url, alone=True), data_dir, software_rendering
    )
