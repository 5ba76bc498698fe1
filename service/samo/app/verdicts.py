"""What a prediction and a race come to, in words. The first sentence can stand as a headline."""

from collections.abc import Iterator, Sequence

from samo.catalogue.candidate import Algorithm
from samo.evaluation.standings import RaceRow
from samo.ranking.advice import Advice
from samo.store.verifications import Verification
from samo.tables.wording import counted
from samo.tasks.metrics import METRICS, Metric, MetricName


def predicted(advice: Advice, metric: MetricName) -> str:
    first = advice.ranking[0]
    lead = next(iter(advice.beyond), first)
    if METRICS[metric].sign * (lead.expected_score - first.expected_score) <= 0:
        return _of_the_ranking(advice)
    return (
        f"Start with {lead.algorithm}. It is expected to lead all candidates, with "
        f"{lead.expected_score:.3f}; the best of the paper's nine is {first.algorithm}, with "
        f"{first.expected_score:.3f}."
    )


def _of_the_ranking(advice: Advice) -> str:
    first, leaders = advice.ranking[0], advice.leaders
    start = f"Start with {first.algorithm}."
    if rivals := [name for name in leaders.tied if name != first.algorithm]:
        return (
            f"{start} It is too close to call with {_listed(rivals)}; "
            f"{leaders.cheapest} is the quickest to train."
        )
    if len(advice.ranking) == 1:
        return f"{start} No other candidate was ranked."
    return f"{start} Its chance of being the best is {first.probability_best:.0%}."


def measured(race: Verification, first_choice: Algorithm, metric: Metric) -> str:
    if race.status == "queued":
        return "Waiting for its turn. It starts when the verifications before it end."
    if race.status == "running":
        return f"Measuring. Best so far: {race.winner}." if race.winner else "Measuring."
    if race.winner:
        return " ".join(_outcome(race, first_choice, metric))
    if race.status == "cancelled":
        return "Nothing was measured. The verification was stopped before the first score."
    if race.error and race.error == race.failure:
        return race.error
    return f"Nothing was measured. {race.error}"


def _outcome(race: Verification, first_choice: Algorithm, metric: Metric) -> Iterator[str]:
    def outscores(row: RaceRow) -> bool:
        return row.score is not None and metric.sign * (row.score - (winner.score or 0)) > 0

    winner, *others = race.results
    rivals = [row for row in others if row.score is not None]
    outsiders = {f"{row.algorithm} (beyond the nine)": row for row in race.beyond}
    outsiders |= {f"the reference {row.algorithm}": row for row in race.references}
    higher = {name: row for name, row in outsiders.items() if outscores(row)}
    clear = [name for name, row in higher.items() if not row.tied and (row.behind or 0) < 0]

    if cut_short := _cut_short(race):
        yield cut_short
    if rivals:
        headline = f"Measured best{' so far' if cut_short else ''}: {winner.algorithm}"
    else:
        headline = f"Only {winner.algorithm} {'has a score' if others else 'was raced'}"
    yield f"{headline}, but {_listed(clear)} clearly did better." if clear else f"{headline}."
    score = metric.shown(winner.score or 0)
    yield f"The score of {winner.algorithm} is {score}, {_extent(winner, race.folds)}."
    for name, row in higher.items():
        doubt = "" if name in clear else ", which is not shown to be better"
        yield f"That of {name} is {metric.shown(row.score or 0)}{doubt}."
    tied = [row.algorithm for row in rivals if row.tied]
    if tied := tied + [name for name, row in outsiders.items() if row.tied and name not in higher]:
        yield f"Not shown to be worse: {_listed(tied)}."
    if unlike := [row.algorithm for row in rivals if outscores(row)]:
        yield f"The figures of {_listed(unlike)} come from other folds, and do not compare."
    if rivals and (unscored := [row.algorithm for row in others if row.score is None]):
        yield f"Without a score: {_listed(unscored)}."
    for row in rivals:
        if row.algorithm == first_choice:
            fate = _fate(row, winner, metric)
            yield f"The first in the predicted ranking, {first_choice}, {fate}."


def _cut_short(race: Verification) -> str | None:
    if race.status == "cancelled":
        return "The verification was stopped early."
    if race.status == "failed":
        return f"The verification failed part way. {race.error}"
    if any(row.status == "timed_out" for row in race.rows):
        return "Time ran out before the race ended."
    return None


def _extent(row: RaceRow, folds: int | None) -> str:
    if row.folds == folds and not row.sampled:
        return f"on all {folds} folds" if folds > 1 else "on the only fold"
    part = f"a sample of {row.rows:,} rows" if row.sampled else counted(row.folds, "fold")
    return f"on {part}; its script runs every fold, and may print another score"


def _fate(row: RaceRow, winner: RaceRow, metric: Metric) -> str:
    if (row.rows, row.tested_rows) == (winner.rows, winner.tested_rows):
        return f"scored {metric.shown(row.score or 0)}"
    gap = metric.shown(row.behind) if row.behind and row.behind > 0 else "not"
    return f"was {gap} behind on the rows that both ran"


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
