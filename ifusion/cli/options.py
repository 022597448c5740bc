"""Options that several commands share."""

from pathlib import Path

import click


def _usual_data_dir() -> Path:
    import platformdirs

    return platformdirs.user_data_path("iFusion", appauthor=False)


data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    envvar="IFUSION_DATA_DIR",
    default=_usual_data_dir,
    metavar="DIR",
    help="Where this computer's data is kept. Also IFUSION_DATA_DIR.",
)
camera_option = click.option(
    "--camera",
    metavar="none|INDEX|VIDEO_FILE",
    help="No camera, a camera by number, or a video played in its place.",
)
software_rendering_option = click.option(
    "--software-rendering",
    is_flag=True,
    help="Draw without the graphics card, for when pages are blank or garbled.",
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    help="The encoding of CSV files, such as cp1251 or shift_jis. UTF-8, UTF-16 and Windows-1252 need none.",
)

# For `train`, `predict` and `evaluate`.
table_argument = click.argument("table", type=click.Path(path_type=Path))
model_option = click.option(
    "--model",
    metavar="NAME",
    help="personal (the default), nb-independent (Li's), nb-dependent, nb-hybrid or bayes-net.",
)
signals_option = click.option(
    "--signals",
    metavar="RT,SC",
    help="The columns to learn from, your own included. By default, every indicator that the model knows.",
)
judgment_option = click.option(
    "--judgment",
    metavar="NAME",
    help="The ratings to use in place of ER: a column of the table, or a further judgment of a study.",
)
scale_option = click.option(
    "--scale",
    metavar="LOW-HIGH",
    help="The lowest and highest rating, such as 0-3. By default, what the data set says, or else 1-5.",
)
decision_option = click.option(
    "--decision",
    type=click.Choice(["median", "map"]),
    help="PR is the median of the probabilities (the default, which minimises d), or the most probable rating.",
)
threshold_option = click.option(
    "--threshold",
    type=click.IntRange(min=0),
    metavar="N",
    help="The number of own ratings at which nb-hybrid switches. By default it is found in the training data.",
)
