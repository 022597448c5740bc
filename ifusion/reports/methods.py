"""The methods of the evaluation report, in paragraphs that a paper can use."""

from collections.abc import Sequence

from ifusion import __version__
from ifusion.fusion.evaluation.analysis import Evaluation
from ifusion.fusion.evaluation.curves import MOST_VIEWS
from ifusion.fusion.evaluation.measures import FEWEST_RANKED
from ifusion.fusion.evaluation.statistics import ALPHA, FEWEST_PEOPLE
from ifusion.fusion.indicators import SEARCH_SIGNALS
from ifusion.fusion.naive_bayes import Independent
from ifusion.fusion.ordinal.fit import ENOUGH_TO_DROP
from ifusion.fusion.ordinal.model import OrdinalModel, starting_model
from ifusion.reports.page import Section
from ifusion.reports.wording import model_name, number
from ifusion.tables.read.rating_scale import span

_FITTED_ON_NEWS = ("RT", "ScrollDepth")


def methods_section(analysis: Evaluation, files: Sequence[str], notes: Sequence[str]) -> Section:
    paragraphs = [
        _models(analysis),
        *([_prior(analysis)] if OrdinalModel.name in analysis.signals else []),
        _validation(analysis),
        _inference(),
        *([_mixed_model(analysis)] if analysis.coefficients else []),
        *(f"On reading the table: {note}" for note in notes),
        f"Beside this report are its figures, in figures/, and its numbers: {', '.join(sorted(files))}.",
    ]
    return Section("Methods", paragraphs)


def _models(analysis: Evaluation) -> str:
    plan = analysis.plan
    used = " ".join(
        f"“{model_name(model)}” used {', '.join(analysis.signals[model])}."
        for model in dict.fromkeys([plan.model, Independent.name])
        if model in analysis.signals
    )
    rule = "median" if plan.decision == "median" else "mode"
    switch = "found within each training set" if plan.threshold is None else f"fixed at {plan.threshold} ratings"
    return (
        f"Ratings from {span(plan.points)} were predicted with iFusion {__version__} (seed {plan.seed}). {used} "
        "Each model gives a probability "
        f"for each rating, and the predicted rating PR is their {rule}. Li's models are naive Bayes (Li, 2006), with "
        "five quantile bins, add-one smoothing, and RT and SC per 1,000 words where the length is known; the hybrid's "
        f"threshold was {switch}. The personal model is a cumulative-logit regression with shrunken effects of "
        "person, page, session and task. A missing indicator was left out of a prediction. Word counts were rounded "
        "to two digits, as in a public release."
    )


def _prior(analysis: Evaluation) -> str:
    signals, start = analysis.signals[OrdinalModel.name], starting_model()
    centres = ", ".join(f"{signal} {number(start.weights.get(f'{signal} relative', 0.0), 2)}" for signal in signals)
    is_stretched = len(analysis.plan.points) != len(start.points)
    stretched = " Its thresholds, for five ratings, were interpolated to this scale." if is_stretched else ""
    return (
        "The personal model is fitted at its posterior mode. Its prior is normal, and centred on the starting model "
        f"of iFusion {__version__}, which expects these log-odds for more of an indicator than is usual for the "
        f"person: {centres}. {_sources(signals)}{stretched} models/starting-model.md has the details. On data that it "
        "was fitted on, this report would flatter it. How far people, pages, sessions and tasks are shrunk was "
        f"estimated from the training rows (empirical Bayes). From {ENOUGH_TO_DROP} training ratings on, an "
        "indicator's common weights were set to 0 unless their Bayes factor reached a bar, which rises from 1/e to e "
        "with what the ratings can tell about them."
    )


def _sources(signals: tuple[str, ...]) -> str:
    searching = [name for name in signals if name in SEARCH_SIGNALS]
    assumed = [name for name in signals if name not in (*_FITTED_ON_NEWS, *searching)]
    news = ", ".join(name for name in signals if name in _FITTED_ON_NEWS)
    sentences = [
        f"The starting model's thresholds{f' and its weights for {news}' if news else ''} were fitted on the news "
        "study of Lu, Zhang and Ma (SIGIR 2018)."
    ]
    if searching:
        sentences.append(f"Its weights for {', '.join(searching)} were fitted on THUIR's search study (KDD 2019).")
    if assumed:
        sentences.append(f"Those for {', '.join(assumed)} are assumed.")
    return " ".join(sentences)


def _validation(analysis: Evaluation) -> str:
    plan = analysis.plan
    return (
        f"For later views, the last {plan.later_share:.0%} of each person's rated pages were held out; for held-out "
        f"users, people were dealt at random into at most {plan.folds} folds. A person's views of one page stayed "
        "together, and bins, scales and thresholds came from training rows alone. What is usual for a held-out person "
        "came from their own views, without ratings. d is the mean of |PR − ER| over views, as in Li, where ER is the "
        "given rating; d per rating counts a page once a session and step, however often viewed. RMSE and Spearman's "
        "rank correlation compare ER with the expected rating. The rank correlation within people is the mean over "
        f"those with at least {FEWEST_RANKED} held-out views and ratings that differ, and is 0 for a person whose "
        f"predictions are all equal. Each training size is the mean of {plan.repeats} random samples of the earlier "
        f"views. The two curves use whole people up to about {MOST_VIEWS:,} rated views."
    )


def _inference() -> str:
    return (
        "Intervals are 95% t-intervals from the jackknife over people, with the fitted models and the ranks fixed, and "
        f"are paired for differences. With fewer than {FEWEST_PEOPLE} people there are none. The opening verdicts "
        f"rest on two-sided tests at {ALPHA}, with Holm's correction over the measures and splits. The model counts "
        "as better than reading time alone only if it is also better than with no indicators. No interval is "
        "corrected for the number of comparisons."
    )


def _mixed_model(analysis: Evaluation) -> str:
    table = analysis.tables["coefficients"]
    terms = [f"`{term}`" if not term.isidentifier() else term for term in table["Term"][table["Type"] == "coefficient"]]
    terms += [f"(1 | {group})" for group in table["Term"][table["Type"] == "random intercept SD"]]
    return (
        "The coefficients are from a cumulative-logit mixed model of all the ratings, with no prior. It was fitted by "
        "maximum likelihood with Laplace's approximation, and has Wald intervals. A person's views of a page in a "
        "session were pooled into one row, and where their number varies its logarithm is a predictor. Times "
        "and counts entered as log(1 + x), and all but yes-or-no indicators "
        "were standardised. A missing value was set to the mean, with a predictor that marks it. The model has no "
        "random slopes, so its intervals are too narrow if the effects differ much between people. To fit it in R, "
        f"give mixed-model-data.csv to ordinal::clmm(factor(ER) ~ {' + '.join(terms)})."
    )
