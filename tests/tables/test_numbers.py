import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.tables.read.numbers import read_numbers, share_of_numbers
from ifusion.tables.read.raw_table import RawTable


def numbers(cells, separator=",", beside=None, **options):
    frame = pd.DataFrame({"n": cells, "other": beside}, dtype="str")
    return read_numbers(RawTable(frame, separator=separator), "n", **options).tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$12.99", "US$ 1,299.00", "5 USD", "-$2", "Free"], [12.99, 1299, 5, -2, 0]),
        (["12,99 €", "1.299,00\u00a0€", "EUR 5", "7,- €"], [12.99, 1299, 5, 7]),
        (["CHF 1'299.50", "20.–"], [1299.5, 20]),
        (["₹1,23,456.50"], [123456.5]),
        (["94%", "3.5 %"], [94, 3.5]),
    ],
)
def test_prices(cells, values):
    assert numbers(cells, prices=True) == values
    assert share_of_numbers(pd.Series(cells), prices=True) == 1


@pytest.mark.parametrize(
    ("cell", "setting", "value"),
    [
        ("1.234", {}, 1.234),
        ("1.234", {"separator": ";"}, 1.234),
        ("1.234", {"separator": ";", "beside": "0,5"}, 1234),
        ("1.234", {"separator": "", "beside": "0,5"}, 1234),
        ("1.234", {"whole": True, "beside": "0,5"}, 1234),
        ("1,234", {"separator": ";"}, 1.234),
        ("1,234", {"beside": "0.5"}, 1234),
        ("1,234", {"whole": True}, 1234),
        ("0,234", {}, 0.234),
        ("1.234.567", {}, 1234567),
    ],
)
def test_what_settles_a_doubtful_number(cell, setting, value):
    assert numbers([cell], **setting) == [value]


@pytest.mark.parametrize(
    ("cells", "setting", "message"),
    [
        (["7", "1,234"], {}, "row 2: n is '1,234', which could have decimals or thousands"),
        (["1.234"], {"separator": ";", "whole": True}, "decimals or thousands"),
        (["1.234"], {"beside": "1,3"}, "decimals or thousands"),
        (["1.5", "2", "2,5"], {}, "row 3: n has both '1.5' and '2,5'"),
        (["$1", "2 €"], {"prices": True}, "row 2: .* Use one currency"),
        (["$1"], {}, "not a number"),
        (["1,2,3"], {}, "not a number"),
        (["12 34"], {}, "not a number"),
        (["1e999"], {}, "not a finite number"),
    ],
)
def test_what_is_not_guessed(cells, setting, message):
    with pytest.raises(InputError, match=message):
        numbers(cells, **setting)


def test_a_column_of_words_is_not_numbers():
    assert share_of_numbers(pd.Series(["1984", "Emma", "NA", None, "Dune", "Ulysses"])) == 0.25
    assert share_of_numbers(pd.Series([None], dtype="str")) == 0


@given(st.lists(st.integers(-(10**11), 10**11), min_size=1), st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]))
def test_any_amount_in_any_convention(cents, marks):
    cells = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert numbers(cells, ";") == [amount / 100 for amount in cents]


@given(st.lists(st.text("0123456789.,-+e '$€%na", max_size=7), min_size=1, max_size=4), st.sampled_from(",;"))
def test_any_cells_give_numbers_or_a_message(cells, separator):
    try:
        values = numbers(cells, separator, prices=True)
    except InputError as error:
        assert "row" in str(error)
    else:
        assert len(values) == len(cells)
        assert not any(map(math.isinf, values))
