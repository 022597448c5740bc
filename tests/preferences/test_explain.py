import pandas as pd

import ifusion
from ifusion.preferences.explain import reasons_for


def test_how_a_page_was_searched_for_is_among_the_reasons():
    usual = {"UserId": "me", "RT": 30, "Printed": 0, "Saved": 0, "Bookmarked": 0}
    searched = {"Rank": [3] * 9 + [1, 12, None], "QueryClicks": [3] * 9 + [1, 8, None]}
    searched["QueryMatch"] = [0.7] * 9 + [1, 0.2, None]
    readings = ifusion.predict(pd.DataFrame(usual | searched | {"PageID": range(12)}), explained=True)
    medians = {name: readings[name].median() for name in (*usual, *searched) if name != "UserId"}
    *_, best, worst, typed = (reasons_for(row, medians) for row in readings.assign(left_out="").to_dict("records"))
    assert set(best) == {
        "It was higher in the search results than most that you open.",
        "You opened fewer results of that search than usual.",
        "It has more of the words you searched for than most results.",
    }
    assert set(worst) == {
        "It was further down the search results than most that you open.",
        "You opened more results of that search than usual.",
        "It has fewer of the words you searched for than most results.",
    }
    assert typed == ["Nothing stands out in how you read it."]
