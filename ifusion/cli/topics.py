"""`ifusion topics`"""

from pathlib import Path

import click

from ifusion.cli.options import encoding_option


@click.command("topics")
@click.argument("pages", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="OUT.csv", help="Else standard output.")
@click.option("--topics", "count", type=click.IntRange(1, 500), metavar="N", help="Find this many topics.")
@encoding_option
def command(pages: Path, output: Path | None, count: int | None, encoding: str | None) -> None:
    """Group pages by what they are about, as My preferences does.

    PAGES is a table with PageID, Title and optionally Text, or a data set's folder.
    """
    from ifusion.atomic import check_file
    from ifusion.preferences.topics.tables import pages_file, topics_of_table
    from ifusion.tables.export.writer import table_output, write_table

    kind = table_output("a table of topics", "PageID,Topic")
    check_file(output, kind, [pages_file(pages)])
    topics = topics_of_table(pages, count, encoding)
    for note in topics.attrs["notes"]:
        click.echo(note, err=True)
    write_table(topics, output, kind)
