"""`ifusion gaze`: the concentration degree of photographs and videos."""

import math
from contextlib import nullcontext
from itertools import count
from pathlib import Path

import click

from ifusion.atomic import Output, atomic_folder, check_file
from ifusion.cli.progress import progress_bar
from ifusion.errors import InputError
from ifusion.signals.rules import Rules

_STRIP_GREY = 30


def _is_drawing(file: Path) -> bool:
    """Each has a dark strip below the picture, whose last line is plain."""
    import cv2
    import numpy as np

    picture = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR)
    return picture is not None and bool((picture[-1] == _STRIP_GREY).all())


_DRAWINGS = Output("a set of drawings", _is_drawing)


@click.command("gaze", short_help="Measure the concentration degree in photographs and videos.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="OUT.csv", help="Else standard output.")
@click.option(
    "--annotate",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Also draw each row's measures on its picture, in this folder.",
)
@click.option(
    "--every",
    type=click.FloatRange(min=0.01),
    default=Rules().sample_every,
    show_default=True,
    metavar="SECONDS",
    help="Between the samples of a video.",
)
def command(files: tuple[Path, ...], output: Path | None, annotate: Path | None, every: float) -> None:
    """Print a CSV row for each photograph, and for each sample of a video.

    CD is near 1 for someone looking at a screen by the camera, and 0 with shut eyes or nobody there. Reason says why
    it is 0 or empty. Angles are degrees from the camera: yaw toward the picture's right, and pitch up. Openness is the
    gap between the lids in eye widths.
    """
    from ifusion.gaze.process import configure_libraries

    configure_libraries()
    import pandas as pd

    from ifusion.gaze.drawing import annotated
    from ifusion.gaze.files import measure_file
    from ifusion.gaze.landmarks import FaceModels
    from ifusion.tables.export.writer import table_output, write_table

    if not math.isfinite(every):
        raise InputError("--every takes a number of seconds.")
    kind = table_output("a table of gaze measures", "File,CD,Time,Reason,Yaw,Pitch,Openness,HeadYaw,HeadPitch")
    check_file(output, kind, files)
    models = FaceModels()
    rows = []
    drawings = atomic_folder(annotate, _DRAWINGS, files) if annotate else nullcontext()
    with drawings as pictures, progress_bar("Measuring") as advance:
        for done, file in enumerate(files, 1):
            for measurement in measure_file(file, models, every):
                rows.append({"File": click.format_filename(file), **measurement.row()})
                if pictures:
                    _free_name(pictures, file, measurement.seconds).write_bytes(annotated(measurement))
            if len(files) > 1:
                advance(done, len(files))
    write_table(pd.DataFrame(rows), output, kind)


def _free_name(folder: Path, file: Path, seconds: float | None) -> Path:
    """Files from several folders can share a name. The ending keeps a drawing from replacing its own photograph."""
    stem = file.stem if seconds is None else f"{file.stem}-{seconds:08.2f}s"
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}-gaze.png" for number in count(1))
    return next(path for path in paths if not path.exists())
