import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import ifusion
from ifusion.cli.main import main
from ifusion.errors import InputError
from ifusion.recommender import blend
from ifusion.recommender.api import recommend
from ifusion.recommender.catalog import Columns, read_catalog
from ifusion.resources import resource_path

BOOKS = resource_path("data", "catalog", "generated-books.csv")
each_method = pytest.mark.parametrize("method", ["blend", "desire"])


@pytest.fixture(scope="module")
def books():
    return pd.read_csv(BOOKS)


def fan_of(genre, books, user="u", seen=20):
    first = books.head(seen)
    return pd.DataFrame({"UserId": user, "PageID": first.id, "RT": np.where(first.genre == genre, 40.0, 5.0)})


@each_method
def test_it_finds_the_genre_that_was_viewed_longest(books, method):
    views = fan_of("Fantasy", books)
    ranked = ifusion.recommend(books, views, method=method, explain=True)
    assert list(ranked.Rank) == list(range(1, 11))
    assert set(books.set_index("id").genre[ranked.PageID]) == {"Fantasy"}
    assert not set(ranked.PageID) & set(views.PageID)
    assert ranked.Reason.str.contains("genre (Fantasy)", regex=False).any()
    assert list(ranked.Title) == list(books.set_index("id").title[ranked.PageID])


@each_method
def test_other_users_and_the_order_of_the_catalog_change_nothing(books, method):
    mine, theirs = fan_of("Crime", books), fan_of("Romance", books, "other", 50)
    alone = recommend(books, mine, method=method, all=True).set_index("PageID").Desirability
    both = recommend(books[::-1], pd.concat([theirs, mine]), method=method, all=True)
    assert both[both.UserId == "u"].set_index("PageID").Desirability.to_dict() == pytest.approx(
        alone.to_dict(), abs=1e-5
    )


@each_method
def test_top_above_and_where_are_cuts_of_the_whole_ranking(books, method):
    views = fan_of("Crime", books)
    whole = recommend(books, views, method=method, all=True).merge(books, left_on="PageID", right_on="id")
    assert len(whole) == 280 and whole.Desirability.between(0, 1).all() and whole.Desirability.is_monotonic_decreasing

    def ids(**options):
        return list(recommend(books, views, method=method, **options).PageID)

    for top in (1, 3, 279, 1000):
        assert ids(top=top) == list(whole.PageID[:top])
    assert ids(above=whole.Desirability[30]) == list(whole.PageID[:30])
    cheap = whole.price.str[1:].astype(float) < 20
    assert ids(all=True, where=["Genre=romance", "price<$20"]) == list(whole.PageID[cheap & (whole.genre == "Romance")])
    assert ids(top=5, where="genre!=crime;fantasy") == list(whole.PageID[~whole.genre.isin(["Crime", "Fantasy"])][:5])


@each_method
def test_ties_keep_catalog_order(method):
    catalog = pd.DataFrame({"id": range(1000, 0, -1), "kind": ["a", "b"] * 500, "size": [1.1, 2.7] * 500})
    views = pd.DataFrame({"UserId": "u", "PageID": [1000, 999], "RT": [9, 1]})
    assert list(recommend(catalog, views, method=method, top=3).PageID) == ["998", "996", "994"]


def test_opening_an_item_counts_unless_it_was_assigned(books):
    views = pd.DataFrame({"UserId": "u", "PageID": books.id[books.genre == "Crime"][:5], "RT": np.nan})
    assert set(books.set_index("id").genre[recommend(books, views).PageID]) == {"Crime"}
    assigned = recommend(books, views, assigned=True)
    assert set(assigned.Desirability) == {0.5}
    assert "no item stands out" in assigned.attrs["notes"][-1]


def test_the_blend_learns_a_taste_for_middling_numbers():
    catalog = pd.DataFrame({"id": range(100), "price": range(100)})
    views = pd.DataFrame({"UserId": "u", "PageID": [2, 10, 45, 55, 90, 98], "RT": [2, 3, 30, 30, 3, 2]})
    assert recommend(catalog, views, assigned=True).PageID.astype(int).between(40, 60).all()


@pytest.mark.filterwarnings("error")
@given(
    items=st.lists(st.tuples(st.sampled_from([None, ";", "a", "a;b"]), st.none() | st.integers(0, 2)), min_size=4),
    times=st.dictionaries(st.integers(0, 2), st.none() | st.integers(0, 2), min_size=1),
    weights=st.sampled_from([{"tags": 1}, {"tags": 1e6, "size": 0}, {"tags": 0, "size": 1e-6}]),
)
def test_the_blend_scores_any_sparse_catalog(items, times, weights):
    catalog = pd.DataFrame(items, columns=["tags", "size"]).rename_axis("id")
    views = pd.DataFrame({"UserId": "u", "PageID": list(times), "RT": list(times.values())})
    ranked = recommend(catalog, views, all=True, weights=weights, explain=True)
    assert len(ranked) == len(items) - len(times) and ranked.Desirability.between(0, 1).all()


def test_both_ridge_solvers_agree(books, monkeypatch):
    views = fan_of("Crime", books, seen=100)
    direct = recommend(books, views, top=50)
    monkeypatch.setattr(blend, "_MOST_DENSE", 0)
    pd.testing.assert_frame_equal(recommend(books, views, top=50), direct, atol=1e-5)


@each_method
@pytest.mark.parametrize("interest", ["fusion", "rating"])
def test_ratings_can_take_the_place_of_time(books, method, interest):
    views = fan_of("Fantasy", books)
    liked = views.RT > 5
    views = views.assign(RT=20, PS=liked, SC=np.where(liked, 9, 1))
    if interest == "rating":
        views["ER"] = np.where(liked, 5, 2)
    ranked = recommend(books, views, method=method, interest=interest, assigned=True)
    assert set(books.set_index("id").genre[ranked.PageID]) == {"Fantasy"}


def test_it_says_how_it_took_each_column_and_can_be_overruled(tmp_path):
    path = tmp_path / "shop.csv"
    path.write_text(
        "sku;Title;ISBN13;brand_id;cover;price;url;tags\n"
        "007;A;9781;1;Hard;12,99 €;x;a/b\n008;B;9782;1;hard;1.299,00 €;y;b\n009;B;9783;2;Soft;;z;\n",
        "utf-8",
    )
    catalog = read_catalog(path)
    assert list(catalog.ids) == ["007", "008", "009"]
    assert list(catalog.numbers[0].numbers[:2]) == [12.99, 1299]
    assert "Text: brand_id, cover. Numbers: price. Ignored: sku (id), Title (title), ISBN13" in catalog.notes()[-1]
    overruled = read_catalog(path, Columns({"title": 2}, ["price"], ["brand_id"], ["cover"], {"tags": "/"}))
    assert "Text: Title (weight 2), price, tags. Numbers: brand_id." in overruled.notes()[-1]
    assert list(overruled.texts[-1].values) == ["a", "b"]


CATALOG = "id,genre,price\n" + "".join(f"i{n},{'ab'[n % 2]},{n}\n" for n in range(6))


def run(folder, *options, catalog=CATALOG, views="UserId,PageID,RT\nu,i0,9\nu,i1,2\nu,gone,5\n"):
    (folder / "catalog.csv").write_text(catalog)
    (folder / "views.csv").write_text(views)
    arguments = ["recommend", folder / "catalog.csv", "--views", folder / "views.csv", *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_table_goes_to_standard_output_and_notes_to_standard_error(tmp_path):
    result = run(tmp_path, "--top", "1")
    assert list(pd.read_csv(io.StringIO(result.stdout)).PageID) == ["i2"]
    assert "skipped: 'gone'" in result.stderr and "Numbers: price" in result.stderr


def test_a_threshold_that_nothing_passes_gives_only_the_header(tmp_path):
    assert run(tmp_path, "--above", "1").stdout == "UserId,PageID,Rank,Desirability\n"


@pytest.mark.parametrize(
    ("options", "files", "message"),
    [
        (["--weights", "gnere=2"], {}, "no column 'gnere' for a weight. Did you mean 'genre'?"),
        (["--weights", "genre"], {}, "is not like author=3"),
        (["--weights", "genre=nan"], {}, "must be from 0"),
        (["--weights", "genre=0,price=0"], {}, "no attribute to recommend by"),
        (["--where", "genre=z"], {}, "no item is left after the condition 'genre=z'"),
        (["--where", "price<cheap"], {}, "'cheap', which is not a plain number"),
        (["--all", "--top", "2"], {}, "not both"),
        (["--numbers", "genre"], {}, "catalog.csv, line 2: genre is 'a'"),
        ([], {"catalog": CATALOG + "i1,a,3\n"}, "catalog.csv, line 8: duplicate ids in id: 'i1'"),
        ([], {"catalog": CATALOG + ",a,3\n"}, "catalog.csv, line 8: id is empty"),
        ([], {"catalog": CATALOG + "i9,a,ask\n"}, "catalog.csv, line 8: price is 'ask'"),
        ([], {"views": "UserId,PageID,RT\nu,x,1\n"}, "no PageID is in the catalog. The views have 'x'"),
        ([], {"views": "UserId,PageID,SC\nu,i1,1\n"}, "no column RT"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, options, files, message):
    result = run(tmp_path, *options, "-o", tmp_path / "out.csv", **files)
    assert result.exit_code and message in result.stderr
    assert not (tmp_path / "out.csv").exists()


def test_a_result_too_large_is_refused_before_any_ranking():
    catalog = pd.DataFrame({"id": range(10_000), "size": range(10_000)})
    with pytest.raises(InputError, match="more than 50,000,000 rows"):
        recommend(catalog, pd.DataFrame({"UserId": range(5_001), "PageID": 1, "RT": 1}), all=True)


@each_method
def test_a_real_catalog_of_books(shared, method):
    views = pd.DataFrame({"UserId": "u", "PageID": [2, 18, 3, 5], "RT": [90, 70, 4, 10]})
    ranked = recommend(shared / "data/catalogs/books.csv", views, method=method, top=3, explain=True)
    assert ranked.Title.str.startswith("Harry Potter").all()
