"""Small experiments for tests, made from the shipped templates."""

import tomlkit

from ifusion.study.definition.loading import load_study
from ifusion.study.definition.templates import new_study
from tests.studies import PACKABLE


def experiment(folder, template, catalog=None, texts=None, **settings):
    path = new_study(folder, template)
    document = tomlkit.parse(path.read_text("utf-8"))
    if catalog is not None:
        (folder / "items.csv").write_text(catalog, "utf-8")
        document[template] = {"catalog": "items.csv"}
    document.update(PACKABLE)
    document[template].update(settings)
    if texts:
        document["texts"] = {"experiment": texts}
    path.write_text(tomlkit.dumps(document), "utf-8")
    return load_study(path)
