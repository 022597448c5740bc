"""A results file's contents, laid out for the participant to look through."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.recording.site_data import Traces, remove_traces
from ifusion.signals.addresses import host_of, site_of
from ifusion.signals.recording import Recording
from ifusion.store.erasing import Eraser
from ifusion.store.store import Store
from ifusion.study.definition.study import Study
from ifusion.study.results.bundle import STEP, Bundle
from ifusion.study.results.bundle_file import bundle_contents
from ifusion.study.run.enrolments import Enrolment
from ifusion.study.run.plan import planned_steps
from ifusion.tables.schema import TABLES


@dataclass(frozen=True)
class ReviewedPage:
    id: str
    title: str
    url: str
    views: int
    seconds: float
    rating: str  # every answer about it


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


def reviewed_pages(study: Study, bundle: Bundle) -> list[ReviewedPage]:
    """Every page that any table names, redirects and items without a page of their own included."""
    recording, steps = bundle.recording, planned_steps(study, bundle.plan, bundle.participant)
    views: Counter[str] = Counter()
    seconds: defaultdict[str, float] = defaultdict(float)
    for view in recording.views():
        views[view.page] += 1
        seconds[view.page] += view.reading_time
    ratings: defaultdict[str, list[str]] = defaultdict(list)
    for rating in (rating for step in bundle.steps for rating in step.ratings if rating.value is not None):
        ratings[rating.page].append(", ".join(map(str, (rating.value, *rating.further))))
    named = {page.id: (page.title or page.url, page.url) for page in recording.pages}
    for name, rows in bundle.tables.items():
        columns = [column.name for column in TABLES[name].columns if column.holds_page]
        for row in rows:
            for item in filter(None, map(row.get, columns)):
                if item not in named:
                    named[item] = (steps[row[STEP]].title_of(study, item) or item, "")
    return [ReviewedPage(page, *named[page], views[page], seconds[page], "; ".join(ratings[page])) for page in named]


def reviewed_details(study: Study, bundle: Bundle) -> list[tuple[str, str]]:
    names = {
        "AppVersion": study.tr("study.app_version"),
        "CaptureVersion": study.tr("study.capture_version"),
        "EngineVersion": study.tr("study.engine_version"),
        "System": study.tr("study.system"),
        "Screen": study.tr("study.screen"),
        "Camera": study.tr("study.camera_used"),
        "CalibrationQuality": study.tr("study.calibration"),
        "Settings": study.tr("study.settings"),
    }
    return [
        (study.tr("study.id_label"), bundle.participant),
        *((each.wording or each.question, " ".join(each.value.split())) for each in bundle.answers),
        *((study.tr("study.search_number", number=each.number), each.text) for each in bundle.recording.queries),
        (study.tr("study.camera_agreed"), study.tr("study.yes") if bundle.consent.camera else study.tr("study.no")),
        (
            study.tr("study.publish_agreed"),
            study.tr("study.yes") if bundle.consent.publication else study.tr("study.no"),
        ),
        *((names.get(name, name), value) for name, value in bundle.recording.session.provenance.items()),
    ]


def stored_text(bundle: Bundle) -> str:
    """All of the file before it is encrypted, one entry to a line."""
    lines = []
    for name, value in bundle_contents(bundle).items():
        if isinstance(value, list):
            lines += [f"{name}:", *(f"    {json.dumps(entry, ensure_ascii=False)}" for entry in value)]
        else:
            lines.append(f"{name}: {json.dumps(value, ensure_ascii=False)}")
    return "\n".join(lines)


def clear_profile(study: Study, enrolment: Enrolment, whole: Recording) -> None:
    """Of the pages that were unticked. In a field study it is the person's browser for days, so sign-ins stay."""
    folder, removed = enrolment.folder, set(enrolment.progress.sessions[-1].removed)
    if not study.periods:
        folder.remove_profile()
        return
    urls = [page.url for page in whole.pages if page.id in removed]
    is_by_site = study.settings.privacy.address == "site"
    traces = Traces(domains=[site_of(host_of(url)) for url in urls]) if is_by_site else Traces(addresses=urls)
    try:
        remove_traces(folder.profile, traces)
    except OSError as error:
        raise IFusionError(tr("storage.not_erased", folder=folder.path, cause=error.strerror)) from error


def erase_unticked(store: Store, whole: Recording, sent: Recording) -> None:
    """Make the stored session what was sent of it. This belongs inside `Store.transaction`."""
    eraser, session = Eraser(store.sql), whole.session
    kept = {page.id: page for page in sent.pages}
    gone = [page.id for page in whole.pages if page.id not in kept]
    eraser.remove_documents(store.sessions.documents_of(session.id, gone))
    store.sessions.add(session)  # it went with its last page, if all were unticked
    eraser.remove_pages(eraser.unvisited(gone))
    for page in whole.pages:
        if kept.get(page.id) != page:
            store.pages.drop_thumbnail(page.id)
            store.pages.remove_bookmark(page.url)
            if page.id in kept:
                store.sessions.replace_own_page(session.id, kept[page.id])
    for query in set(whole.queries) - set(sent.queries):
        store.sessions.drop_query(session.id, query.number)
    eraser.void_results()
