"""A bundle's rows in queries.csv and areas.csv."""

from typing import Any

from ifusion.signals.areas import area_views
from ifusion.signals.queries import queries
from ifusion.signals.rules import Rules
from ifusion.study.results.bundle import Bundle
from ifusion.study.results.step_rows import design_by_step


def search_rows(bundle: Bundle, rules: Rules) -> dict[str, list[dict[str, Any]]]:
    designs = design_by_step(bundle)

    def of_view(document: int, page: str) -> dict[str, Any]:
        step = bundle.step_of(document)
        return {"Document": document, "PageID": page, **designs[step.id if step else None]}

    return {
        "queries": [
            {"QueryNo": query.number, "Query": query.text, "Time": query.time, "QueryClicks": query.results_opened}
            | of_view(query.document, query.page)
            for query in queries(bundle.recording)
        ],
        "areas": [
            {
                "Area": area.latest["name"],
                **{name.title(): area.latest[name] for name in ("item", "left", "top", "width", "height")},
                "TimeInView": round(area.time_in_view, 3),
                "HoverTime": round(area.hover_time, 3),
                "Hovers": area.hovers,
                "Clicks": area.clicks,
            }
            | of_view(area.document, area.page)
            for area in area_views(bundle.recording, rules)
        ],
    }
