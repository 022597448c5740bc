"""`ifusion recommend`"""

from pathlib import Path
from typing import Any

import click

from ifusion.cli.options import encoding_option, scale_option


def _names(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [name.strip() for text in given for name in text.split(",") if name.strip()]


def _weights(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    weights = {}
    for part in _names(context, option, given):
        name, _, weight = (each.strip() for each in part.partition("="))
        if name in weights:
            raise click.BadParameter(f"{name!r} is given twice.")
        try:
            weights[name] = float(weight)
        except ValueError:
            raise click.BadParameter(f"{part!r} is not like author=3 or price=0.5.") from None
    return weights


def _separators(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    parts = [text.partition("=") for text in given]
    if not all(separator for _, _, separator in parts):
        raise click.BadParameter("write it like authors=, or tags=/")
    return {name: separator for name, _, separator in parts}


@click.command()
@click.argument("catalog", type=click.Path(path_type=Path))
@click.option("--views", required=True, type=click.Path(path_type=Path), metavar="TABLE", help="Who viewed what.")
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="OUT.csv", help="Else standard output.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="The best N items for each user.  [default: 10]")
@click.option("--above", type=float, metavar="T", help="The items with a desirability above T, from 0 to 1.")
@click.option("--all", is_flag=True, help="Every unseen item.")
@click.option("--where", multiple=True, metavar="CONDITION", help="Only items like genre=crime or 'price<20'.")
@click.option("--explain", is_flag=True, help="Add each item's title and the reason for it.")
@click.option(
    "--method",
    type=click.Choice(["blend", "desire"]),
    default="blend",
    show_default=True,
    help="desire is the algorithm of Parsons, Ralph and Gallagher.",
)
@click.option(
    "--interest",
    type=click.Choice(["time", "fusion", "rating"]),
    default="time",
    show_default=True,
    help="What shows liking: RT, the fusion model's ratings, or ER.",
)
@click.option(
    "--from", "model", type=click.Path(path_type=Path), metavar="MODEL.json", help="Take this model's ratings."
)
@click.option("--assigned", is_flag=True, help="Users did not choose what they viewed, so only their interest counts.")
@click.option("--positive-above", type=float, default=0.0, metavar="P", help="DESIRE's positive example threshold.")
@click.option("--weights", multiple=True, callback=_weights, metavar="author=3,price=1", help="Others weigh 1.")
@click.option("--text", multiple=True, callback=_names, metavar="COLUMNS", help="Read these as text.")
@click.option("--numbers", multiple=True, callback=_names, metavar="COLUMNS", help="Read these as numbers.")
@click.option("--ignore", multiple=True, callback=_names, metavar="COLUMNS", help="Leave these out.")
@click.option(
    "--split",
    "separators",
    multiple=True,
    callback=_separators,
    metavar="COLUMN=MARK",
    help="What parts a cell's values, if not a semicolon.",
)
@scale_option
@encoding_option
def command(catalog: Path, views: Path, output: Path | None, **options: Any) -> None:
    """Rank the items of a catalog that each user has not seen.

    The catalog's first column is its id, which the views' PageID refers to.
    """
    from ifusion.atomic import check_file
    from ifusion.recommender.api import recommend
    from ifusion.tables.export.writer import table_output, write_table

    kind = table_output("a table of recommendations", "UserId,PageID,Rank,Desirability(,Title)?(,Reason)?")
    check_file(output, kind, [catalog, views, options["model"]])
    ranked = recommend(catalog, views, **options)
    for note in ranked.attrs["notes"]:
        click.echo(note, err=True)
    write_table(ranked, output, kind)
