"""The analyses, on tables small enough to work out on paper. The lists below are each participant's own figure."""

from math import sqrt
from statistics import correlation, mean, stdev

import pytest

from ifusion.errors import InputError
from ifusion.evaluation import evaluate

# Seconds at each position; b is in the basket, c is chosen. The fourth participant wanted nothing.
BASKETS = {"u1": "10bc 6b 3 1", "u2": "5b 9bc 4 2", "u3": "6 7b 5bc 2", "u4": "3 2 4 3"}

# r is right, u undecided, s means that the shuffled rankings favoured the same item, and x is a control pair.
CHOICES = {"u1": "30rs 20ru 10s 8r 9rx", "u2": "24us 12r 9rs 3s 9x", "u3": "40rus 10rs 14r 4 9x", "u4": "8s 6 4r 2s 9x"}
TRAINING = {"u1": "12d 20d 5", "u2": "4 6 30d", "u3": "10d 4 34d", "u4": "6 24d 3"}  # d: details opened
WORDS = (10, 50, 120)


def rows(table):
    for user, cells in table.items():
        for position, cell in enumerate(cells.split(), 1):
            yield user, position, cell.rstrip("bcdrsux"), cell


def write(folder, name, header, lines):
    (folder / f"{name}.csv").write_text("\n".join([header, *(",".join(map(str, line)) for line in lines)]), "utf-8")


@pytest.fixture
def basket(tmp_path):
    lines = [(user, "basket", n, n, time, "b" in cell, "c" in cell) for user, n, time, cell in rows(BASKETS)]
    write(tmp_path, "trials", "UserId,Protocol,Position,PageID,RT,InBasket,Chosen", lines)
    return tmp_path


@pytest.fixture
def pairs(tmp_path):
    lines = [(user, "pairs", n, n, time, "d" in cell, WORDS[n - 1]) for user, n, time, cell in rows(TRAINING)]
    write(tmp_path, "trials", "UserId,Protocol,Position,PageID,RT,Details,DetailWords", lines)
    lines = [
        (user, n, time, *(mark in cell for mark in "xru"), "left" if n < 3 else "right", 0.1 if "s" in cell else -0.1)
        for user, n, time, cell in rows(CHOICES)
    ]
    write(tmp_path, "choices", "UserId,Position,RT,Control,Correct,Undecided,HighSide,ShuffledLead", lines)
    ages = zip(CHOICES, ["age"] * 4, (20, 30, 25, 50), strict=True)
    genders = zip(CHOICES, ["gender"] * 4, ("<i>Woman", "Man", "<i>Woman", "Man"), strict=True)
    write(tmp_path, "answers", "UserId,Question,Answer", [*ages, *genders])
    return tmp_path


def check(results, means, correlations):
    results = results.set_index("analysis")
    for name, (values, null) in means.items():
        d = (mean(values) - null) / stdev(values)
        expected = [len(values), mean(values), d, d * sqrt(len(values))]
        assert list(results.loc[name, ["n", "estimate", "effect", "t"]]) == pytest.approx(expected, abs=1e-5), name
    for name, (first, second) in correlations.items():
        assert results.estimate[name] == pytest.approx(correlation(first, second), abs=1e-5), name
    assert (results.low <= results.estimate).all() and (results.effect <= results.effect_high).all()
    return set(results.index) - set(means) - set(correlations)


def test_the_basket_analyses(basket):
    means = {
        "choice_vs_nonbasket": ([10 - 2, 9 - 3, 5 - 4], 0),
        "basket_vs_nonbasket": ([8 - 2, 7 - 3, 6 - 4], 0),
        "choice_vs_basket": ([10 - 6, 9 - 5, 5 - 7], 0),
    }
    correlations = {
        "position_vs_time": ([1, 2, 3, 4], [6, 6, 4, 2]),
        "position_vs_choice": ([1, 2, 3, 4], [1, 1, 1, 0]),
    }
    assert not check(evaluate(basket, basket / "out"), means, correlations)
    page = (basket / "out" / "report.html").read_text("utf-8")
    assert "3 of 3 looked longer" in page and "Empty baskets: 1" in page and "too few participants" in page
    assert (basket / "out" / "figures" / "ranked-differences.svg").is_file()


def test_the_pairs_analyses(pairs):
    means = {
        "accuracy": ([75, 50, 75, 25], 50),
        "shuffled_accuracy": ([25, 25, 75, 25], 50),
        "own_vs_shuffled": ([50, 25, 0, 0], 0),
        "control_accuracy": ([100, 0, 0, 0], 50),
        "own_vs_control": ([-25, 50, 75, 25], 0),
        "undecided_accuracy": ([100, 0, 100], 50),
        "undecided_time": ([20 - 17, 24 - 12, 40 - 17], 0),
        "success_vs_time": ([58 / 3 - 10, 10.5 - 13.5, 64 / 3 - 4, 4 - 16 / 3], 0),
        "left_side": ([60, 60, 80, 40], 50),  # control pairs too
        "details_time": ([16 - 5, 30 - 5, 22 - 4, 24 - 4.5], 0),
    }
    correlations = {
        "order_vs_time_right": ([1, 2, 3, 4], [35, 14, 9, 8]),
        "order_vs_time_wrong": ([1, 2, 3, 4], [16, 6, 10, 3]),
        "order_vs_accuracy": ([1, 2, 3, 4], [2, 3, 3, 1]),
        "details_time_vs_words": (WORDS, [11, 22, 32]),
        "details_difference_vs_words": (WORDS, [11 - 5, 22 - 5, 32 - 4]),
        "training_position_vs_time": ([1, 2, 3], [8, 13.5, 18]),
        "age": ([20, 30, 25, 50], [75, 50, 75, 25]),
    }
    results = evaluate(pairs, pairs / "out")
    assert check(results, means, correlations) == {"gender"}
    gender = results.set_index("analysis").loc["gender"]  # 75 and 75, against 50 and 25
    assert list(gender[["estimate", "t", "df", "effect"]]) == pytest.approx([37.5, 3, 1, 3])
    page = (pairs / "out" / "report.html").read_text("utf-8")
    assert "&lt;i&gt;Woman" in page and "<i>" not in page and "mean 31.2, from 20 to 50" in page


@pytest.mark.parametrize("kind", ["basket", "pairs"])
def test_one_participant_gets_a_report_that_claims_nothing(kind, request):
    folder = request.getfixturevalue(kind)
    for file in folder.glob("*.csv"):
        file.write_text("\n".join(line for line in file.read_text().splitlines() if line.startswith(("User", "u4"))))
    evaluate(folder, folder / "out")
    assert "too few participants" in (folder / "out" / "report.html").read_text("utf-8")


def test_a_damaged_table_is_named_with_its_line(basket):
    trials = basket / "trials.csv"
    trials.write_text(trials.read_text().replace("10,True", "10,perhaps"))
    with pytest.raises(InputError, match=r"trials\.csv, line 2: InBasket is 'perhaps'"):
        evaluate(basket, basket / "out")
    assert not (basket / "out").exists()


def test_the_interval_of_a_percentage_stays_within_0_and_100(pairs):
    results = evaluate(pairs, None).query("unit == '%'")
    assert (results.low.min(), results.high.max()) == (0, 100)


def test_the_basket_report_counts_choices_in_whole_numbers(basket, tmp_path_factory):
    evaluate(basket, out := tmp_path_factory.mktemp("report"))
    assert ">0.2<" not in (out / "figures" / "position-choice.svg").read_text("utf-8")
    assert "accuracies" not in (out / "report.html").read_text("utf-8")


def test_a_column_of_the_participants_table_has_one_number_of_decimals(pairs, tmp_path_factory):
    evaluate(pairs, out := tmp_path_factory.mktemp("report"))
    assert all(cell in (out / "report.html").read_text("utf-8") for cell in (">10.5<", ">4.0<", ">75<"))


@pytest.mark.parametrize(
    ("answers", "summary"),
    [
        (["Fiction; Poetry", "Poetry", "Fiction"], "Fiction: 2; Poetry: 2"),
        (["Art; Fiction", "Fiction;Poetry"], "Art: 1; Fiction: 2; Poetry: 1"),
        (["Yes; often", "Yes; rarely", "No", "Yes; often"], "No: 1; “Yes; often”: 2; “Yes; rarely”: 1"),
    ],
)
def test_choices_are_counted_by_option(pairs, tmp_path_factory, answers, summary):
    write(pairs, "answers", "UserId,Question,Answer", zip(CHOICES, ["reads"] * 4, answers, strict=False))
    evaluate(pairs, out := tmp_path_factory.mktemp("report") / "out")
    assert f">{summary}<" in (out / "report.html").read_text("utf-8")


@pytest.mark.parametrize(("kind", "summary"), [("several", "Art: 4; Poetry: 4"), ("choice", "“Art; Poetry”: 4")])
def test_a_questions_type_settles_how_choices_are_counted(pairs, tmp_path_factory, kind, summary):
    write(
        pairs,
        "answers",
        "UserId,Question,Answer,Type",
        [(user, "reads", "Art; Poetry", kind) for user in list(CHOICES)[:4]],
    )
    evaluate(pairs, out := tmp_path_factory.mktemp("report") / "out")
    assert f">{summary}<" in (out / "report.html").read_text("utf-8")
