"""The `ifusion` command."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ifusion import __version__
from ifusion.cli.options import camera_option, data_dir_option, software_rendering_option
from ifusion.errors import IFusionError

if TYPE_CHECKING:
    from ifusion.ui.shell import Shell

# Each is `command` in the module of the same name, which imports its libraries only when it runs.
COMMANDS = (
    "browse",
    "demo",
    "run",
    "preferences",
    "import",
    "export",
    "gaze",
    "train",
    "predict",
    "evaluate",
    "recommend",
    "topics",
    "study",
    "merge",
    "doctor",
)
_CLOSED_PIPE = errno.EINVAL if sys.platform == "win32" else errno.EPIPE


def _allow_any_letter() -> None:
    """Windows would give a pipe or a file its code page. A terminal keeps its encoding, and gets escapes beyond it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


@contextmanager
def _errors_as_messages() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except IFusionError as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        is_closed_pipe = error.errno == _CLOSED_PIPE and not error.filename and not getattr(error, "winerror", None)
        if not is_closed_pipe and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE):
            raise
        sys.stdout = None  # or Python would fail again as it flushes on exit
        cause = (
            "the program that was reading it has closed"
            if error.errno in (errno.EPIPE, _CLOSED_PIPE)
            else error.strerror
        )
        raise click.ClickException(
            f"{error.filename or 'The output'} could not be written in full: {cause}."
        ) from error


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _allow_any_letter()
        with _errors_as_messages():  # --help and --version print from here
            return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"ifusion.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        is_double_click = args[0] not in COMMANDS and Path(args[0]).is_file()
        return super().resolve_command(ctx, ["run", *args] if is_double_click else args)

    def invoke(self, ctx: click.Context) -> object:
        with _errors_as_messages():
            return super().invoke(ctx)


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="iFusion")
@data_dir_option
@camera_option
@software_rendering_option
@click.pass_context
def main(ctx: click.Context, /, data_dir: Path, camera: str | None, software_rendering: bool) -> None:
    """A browser that learns what people like from how they read. With no command, opens the start window."""
    if ctx.invoked_subcommand:
        # Options given before the command's name count as if they followed it.
        ctx.default_map = {ctx.invoked_subcommand: ctx.params}
        if ctx.get_parameter_source("data_dir") is click.core.ParameterSource.COMMANDLINE:
            os.environ["IFUSION_DATA_DIR"] = str(data_dir)
        return
    from ifusion.resources import bundled_study
    from ifusion.ui.application import run_window
    from ifusion.ui.home.controller import Home

    def start(shell: "Shell") -> None:
        home, study = Home(shell, data_dir, camera), bundled_study()
        home.take_part(study) if study else home.show()

    run_window(start, data_dir, software_rendering)
