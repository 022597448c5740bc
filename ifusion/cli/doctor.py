"""`ifusion doctor`"""

from pathlib import Path

import click

from ifusion import __version__
from ifusion.cli.options import camera_option, data_dir_option, software_rendering_option

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command("doctor")
@click.option("--repair", is_flag=True, help="If your own browsing's database is damaged, keep a copy and recover it.")
@data_dir_option
@camera_option
@software_rendering_option
def command(repair: bool, data_dir: Path, camera: str | None, software_rendering: bool) -> None:
    """Check the display, libraries, camera and data folder.

    Says how to fix each, and exits with 1 if there is a problem. The camera is turned on for a moment, unless you
    give --camera none. No picture is kept.
    """
    import platform
    from itertools import chain

    from ifusion.ui.doctor.checks import check_browser, check_camera, check_data, check_libraries, repair_personal

    click.echo(f"iFusion {__version__}, Python {platform.python_version()}, {platform.platform()}\n")
    problems = 0
    for found in chain(
        check_libraries(),
        check_browser(software_rendering),
        check_camera(camera),
        repair_personal(data_dir) if repair else (),
        check_data(data_dir),
    ):
        problems += found.level == "problem"
        click.echo(f"{click.style(f'{found.level:<8}', fg=_COLOURS[found.level])} {found.topic:<10} {found.text}")
        if found.remedy:
            click.echo(f"{'':<20}{found.remedy}")
    click.echo(f"\n{problems} to put right." if problems else "\niFusion is ready.")
    raise SystemExit(min(problems, 1))
