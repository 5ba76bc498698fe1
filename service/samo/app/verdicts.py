"""What a prediction and a race come to, in words. The first sentence can stand as a headline."""

from collections.abc import Sequence

from samo.catalogue.candidate import Algorithm
from samo.ranking.advice import Advice
from samo.store.verifications import Verification
from samo.tasks.metrics import METRICS, MetricName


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


def measured(race: Verification, first_choice: Algorithm) -> str:
    if race.status == "queued":
        return "Waiting for its turn. It starts when the verifications before it end."
    if race.status == "running":
        return f"Measuring. So far, {race.winner} leads." if race.winner else "Measuring."
    if not race.winner:
        return f"Nothing was measured. {race.error or ''}".strip()
    sentences = [f"Measured best: {race.winner}."]
    if tied := [row.algorithm for row in race.results[1:] if row.tied]:
        sentences.append(f"Not shown to be worse: {_listed(tied)}.")
    first = next(row for row in race.results if row.algorithm == first_choice)
    if first.algorithm == race.winner:
        sentences.append("It was the predicted first choice.")
    elif first.behind is None:
        sentences.append(f"The predicted first choice, {first_choice}, has no score.")
    elif first.behind > 0:
        sentences.append(
            f"The predicted first choice, {first_choice}, is {first.behind:.3f} behind."
        )
    return " ".join(sentences)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
