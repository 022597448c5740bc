"""`ifusion study power`"""

from pathlib import Path

import click
from click.core import ParameterSource

from ifusion.cli.options import scale_option

_OF_OPTION = {"design": "effect", "ratings": "correlation", "pairs": "lead", "control_pairs": "lead"}


@click.command("power")
@click.argument("pilot", metavar="[PILOT]", type=click.Path(path_type=Path), required=False)
@click.option("--effect", type=click.FloatRange(0, 10), metavar="D", help="Assume this Cohen's d between conditions.")
@click.option(
    "--design",
    type=click.Choice(["between", "within"]),
    default="between",
    show_default=True,
    help="For --effect: whether each person is in one condition, or in both.",
)
@click.option(
    "--correlation",
    type=click.FloatRange(0, 0.9),
    metavar="R",
    help="Assume that behaviour predicts each person's ratings with this rank correlation.",
)
@click.option(
    "--ratings",
    type=click.IntRange(3, 2000),
    default=20,
    show_default=True,
    metavar="N",
    help="For --correlation: the ratings that each person gives.",
)
@click.option(
    "--lead",
    type=click.FloatRange(0, 50),
    metavar="POINTS",
    help="Assume this lead of own pairs over control pairs, in the pairs experiment.",
)
@click.option("--pairs", type=click.IntRange(1, 1000), default=10, show_default=True, metavar="N", help="For --lead.")
@click.option(
    "--control-pairs", type=click.IntRange(1, 1000), default=10, show_default=True, metavar="N", help="For --lead."
)
@click.option(
    "--power",
    type=click.FloatRange(0.5, 0.99),
    default=0.8,
    show_default=True,
    help="The share of studies that should find the effect.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="For the simulation.")
@scale_option
@click.pass_context
def command(
    context: click.Context,
    pilot: Path | None,
    effect: float | None,
    design: str,
    correlation: float | None,
    ratings: int,
    lead: float | None,
    pairs: int,
    control_pairs: int,
    power: float,
    seed: int,
    scale: str | None,
) -> None:
    """Say how many participants a design needs.

    Simulates studies from a PILOT, which is a merged data set or a table of page views, or from an assumed effect.
    """
    assumed = [value for value in (effect, correlation, lead) if value is not None]
    if bool(pilot) == bool(assumed):
        raise click.UsageError("Give either a PILOT, or an assumed --effect, --correlation or --lead.")
    if any(value != value for value in (*assumed, power)):
        raise click.UsageError("nan is not a number that can be assumed.")
    for name, needed in _OF_OPTION.items():
        if context.get_parameter_source(name) is not ParameterSource.DEFAULT and context.params[needed] is None:
            raise click.UsageError(f"--{name.replace('_', '-')} goes with --{needed}.")

    from ifusion.cli.progress import print_notes
    from ifusion.reports.dataset import scripted_warnings
    from ifusion.study.reports import power as simulation

    effects = simulation.pilot_effects(pilot, seed, scale) if pilot else []
    if effect is not None:
        effects.append(simulation.mean_difference(effect, within=design == "within"))
    if correlation is not None:
        effects.append(simulation.rank_correlation(correlation, ratings, seed))
    if lead is not None:
        effects.append(simulation.pairs_lead(lead, pairs, control_pairs, seed))
    print_notes(scripted_warnings(pilot))
    table = simulation.power_table(effects, power, seed, from_pilot=bool(pilot))
    width = table["Test"].str.len().max()
    click.echo(f"Participants needed in all for {power:.0%} power, from {simulation.STUDIES:,} simulated studies:\n")
    click.echo(table.to_string(index=False, formatters={"Test": lambda label: label.ljust(width)}))
    if pilot:
        click.echo("\nA pilot's effect is uncertain. Cautious is for a smaller one, which the pilot does not rule out.")
