import re
from random import Random

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from ifusion.cli.main import main
from ifusion.errors import InputError
from ifusion.i18n.translator import Translator
from ifusion.recommender.api import recommend
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.packing import pack
from ifusion.study.definition.texts import study_texts
from ifusion.study.steps.catalog.pages import Action, CatalogPage, page_at
from ifusion.study.steps.catalog.render import render, requested_action
from tests.experiments import experiment
from tests.studies import task_of

THREE = "id,title,genre,image\na,A,x,a.png\nb,B,x,\nc,C,y,\n"


def states(study, seed=1, times=None, adding=()):
    """Every state of a participant who always chooses the first item. Each passes through JSON, as in the store."""
    protocol, draw = task_of(study), Random(seed)
    state = protocol.first_state(study, seed)
    seconds = times or {item: round(draw.uniform(1, 30), 3) for item in state.order}
    yield state
    while step := protocol.page(state):
        actions = [Action("add", step.items[0])] if step.kind == "item" and step.number in adding else []
        for action in [
            *actions,
            Action("choose", step.items[0]) if step.kind in ("basket", "pair") else Action("next"),
        ]:
            assert protocol.allows(state, action)
            state = protocol.state_type.model_validate_json(
                protocol.act(study, state, action, seconds).model_dump_json()
            )
            yield state


def last(study, **options):
    return list(states(study, **options))[-1]


def test_the_basket_template_shows_everyone_the_same_26_items(tmp_path):
    fixed, shuffled = experiment(tmp_path / "a", "basket"), experiment(tmp_path / "b", "basket", order="shuffled")
    order = last(fixed).order
    assert len(set(order)) == 26 and order == last(fixed, seed=2).order
    assert sorted(last(shuffled).order) == order != last(shuffled).order != last(shuffled, seed=2).order


def test_the_choice_is_from_the_basket(tmp_path):
    study = experiment(tmp_path, "basket", items=4)
    *_, choosing, done = states(study, adding=(2, 4))
    order, protocol = done.order, task_of(study)
    assert not any(protocol.allows(choosing, Action("choose", item)) for item in (order[0], None))
    trials = protocol.tables(study, done)["trials"]
    assert [(row["InBasket"], row["Chosen"]) for row in trials] == [(0, 0), (1, 1), (0, 0), (1, 0)]


def test_an_empty_basket_offers_every_item_or_none(tmp_path):
    study = experiment(tmp_path, "basket", items=4)
    *_, choosing, _ = states(study)
    protocol = task_of(study)
    assert list(protocol.page(choosing).items) == choosing.order and protocol.allows(choosing, Action("choose"))
    done = protocol.act(study, choosing, Action("choose"), {})
    assert protocol.tables(study, done)["choices"][0]["ChosenItem"] is None and not protocol.closing(study, done)


@pytest.mark.parametrize("method", ["desire", "blend"])
def test_pairs_come_from_the_recommender_s_frozen_ranking(tmp_path, method):
    study = experiment(tmp_path, "pairs", method=method, control_pairs=5)
    history = list(states(study))
    done, tables = history[-1], task_of(study).tables(study, history[-1])
    kinds = [step.kind for step in task_of(study).pages(done)]
    assert kinds == ["introduction", *["item"] * 12, "halfway", *["pair"] * 15]
    assert all((state.ranking, state.pairs) == (done.ranking, done.pairs) for state in history[13:])

    def scores(positions):
        times = [done.seconds[done.order[position - 1]] for position in positions]
        views = pd.DataFrame({"UserId": "u", "PageID": done.order, "RT": times})
        options = {"method": method, "weights": task_of(study).weights, "assigned": True, "all": True}
        return recommend(tmp_path / "generated-books.csv", views, **options).set_index("PageID").Desirability

    own = scores(range(1, 13))
    assert {row["Item"]: row["Desirability"] for row in tables["rankings"]} == pytest.approx(own.to_dict(), abs=1e-6)
    for row in tables["choices"]:
        ranked = scores(map(int, row["ShuffleOrder"].split(";"))) if row["Control"] else own
        assert ranked[row["HighItem"]] == pytest.approx(ranked.iloc[row["HighRank"] - 1], abs=1e-6)
        assert ranked[row["HighItem"]] > ranked.quantile(0.8) and ranked[row["LowItem"]] < ranked.quantile(0.2)
        assert row["Correct"] == (row["HighSide"] == "left")
    shown = [row[side] for row in tables["choices"] for side in ("HighItem", "LowItem")]
    assert len({*shown, *done.order}) == 30 + 12
    assert {row["HighSide"] for row in tables["choices"]} == {"left", "right"}
    assert [row["Control"] for row in tables["choices"]] != [False] * 10 + [True] * 5
    right = sum(row["Correct"] for row in tables["choices"] if not row["Control"])
    assert f"right for {right} of 10 pairs" in task_of(study).closing(study, done)


def test_a_seed_settles_everything_and_the_training_items_are_shared(tmp_path):
    study = experiment(tmp_path, "pairs")
    one, other = last(study), last(study, seed=2)
    assert one == last(study) and one.order != other.order and set(one.order) == set(other.order)


def test_the_smallest_catalog_and_equal_times_still_give_pairs(tmp_path):
    catalog = "id,genre\n" + "".join(f"{n},{n % 2}x\n" for n in range(8))
    study = experiment(tmp_path, "pairs", catalog, items=2, pairs=2, control_pairs=1)
    done = last(study, times=dict.fromkeys("01234567", 5.0))
    assert len({getattr(pair, side) for pair in done.pairs for side in ("high", "low")} | set(done.order)) == 8


def test_a_page_cannot_act_out_of_turn(tmp_path):
    study = experiment(tmp_path, "pairs")
    *_, state, _ = states(study)
    refused = [Action("next"), Action("choose"), Action("choose", state.order[0]), Action("add", "x"), Action("")]
    assert not any(task_of(study).allows(state, action) for action in refused)
    assert requested_action(f"/act?at={state.at - 1}&do=choose&item=x", state) is None


@given(st.lists(st.text(st.characters(codec="utf-8"), min_size=1), min_size=1, max_size=2))
def test_any_id_survives_its_address(items):
    step = CatalogPage("pair", tuple(items))
    assert page_at(step.url) == step.id


@pytest.mark.parametrize("template", ["basket", "pairs"])
def test_every_text_can_be_replaced_and_stays_text(tmp_path, template):
    catalog = "id,title,description,details,<u>\n" + "".join(
        f'"<u>""{n}",<u>,<u>,{"<u>" * (n % 2)},<u>\n' for n in range(6)
    )
    texts = dict.fromkeys(study_texts(Translator())["experiment"], "<u>")
    more = {"pairs": 1} if template == "pairs" else {}
    study = experiment(tmp_path, template, catalog, texts, items=4, covers=True, notice="<u>", **more)
    for state in [*list(states(study))[:-1], *list(states(study, adding=[1] * (template == "basket")))[:-1]]:
        page = render(study, task_of(study), state, task_of(study).page(state))
        words = re.sub(r"<(style|script|kbd)\b.*?</\1>|<[^>]*>", "", page, flags=re.S)
        assert "<u>" not in page and not re.search(r"[^\W\d]", words.replace("&lt;u&gt;", ""))


def test_images_are_packed_and_arrive_with_their_page(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "a.png")
    study = load_study(pack(experiment(tmp_path, "basket", THREE, items=3, hide=["Genre"])))
    _, state, *_ = states(study)
    page = render(study, task_of(study), state, task_of(study).page(state))
    assert 'src="data:image/png;base64,' in page and "Genre" not in page


@pytest.mark.parametrize(
    ("template", "catalog", "settings", "message"),
    [
        ("basket", THREE, {"items": 3}, 'items.csv, line 2: the file "a.png" is not in the study\'s folder'),
        ("basket", THREE.replace("a.png", "items.csv"), {"items": 3}, "is not a PNG, JPEG"),
        ("basket", THREE.replace("a.png", "../a.png"), {"items": 3}, "inside the study's folder"),
        ("basket", THREE.replace("a.png", "https://shop.test/a.png"), {"items": 3}, "nothing is fetched"),
        ("basket", THREE, {}, "too small: it has 3 items, but 26 are to be shown"),
        ("pairs", THREE, {}, "too small: it has 3 items, but 12 training items and 10 pairs need 32"),
        ("basket", THREE, {"items": 2, "item_ids": ["b", "z"]}, '"z" is not in the catalog'),
        ("basket", THREE + "a,D,y,\n", {"items": 2}, "line 5: duplicate ids"),
        ("pairs", THREE, {"weights": {"gnere": 2}}, "Did you mean 'genre'?"),
        ("pairs", "id,title\n1,a\n2,b\n3,c\n4,d\n", {"items": 2, "pairs": 1}, "no attribute to recommend by"),
    ],
)
def test_the_check_catches_it_before_any_participant(tmp_path, template, catalog, settings, message):
    with pytest.raises(InputError):
        experiment(tmp_path, template, catalog, **settings)
    result = CliRunner().invoke(main, ["study", "check", str(tmp_path)], catch_exceptions=False)
    assert result.exit_code and "study.toml, line" in result.stderr and message in result.stderr
