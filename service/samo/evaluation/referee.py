"""Who runs next, and who is ahead. It decides from scores alone, so a race is reproducible."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist, fmean

import numpy as np

from samo.arrays import Floats
from samo.catalogue.candidate import Candidate
from samo.catalogue.registry import REFERENCES
from samo.evaluation.evidence import Course, Estimate, Trial
from samo.evaluation.standings import Placed, RaceRow, Standings, Status
from samo.tasks.metrics import METRICS

Pricing = Callable[[Floats, Floats], Floats]
"""Turns the runners' scores and seconds into scores that charge for time, as ARR does."""

# A challenger runs on while its expected gain is worth its share of the cost of all candidates.
_PRICE = 0.007
_LEAST_SHARE = 0.1
# For each fourfold growth of the sample that is still to come: the share of a gap that gives way
# to the predicted one, and how far a gap may move, by the leader's error and by its own size.
_TRUST_IN_PREDICTION = 0.3
_DRIFT_BY_ERROR = 0.015
_DRIFT_BY_GAP = 0.3
_MOMENTUM = 0.3

_NORMAL = NormalDist()


@dataclass(frozen=True)
class Entrant:
    """A candidate, with what is predicted of it on the whole table."""

    candidate: Candidate
    expected_score: float
    expected_seconds: float


class Referee:
    """Nobody is out for good: if the leader falls back or stops, those behind it run again.

    The leader runs every fold. Once nobody can catch it, so does whoever has run one, so that all
    scores from whole folds compare.
    """

    def __init__(
        self,
        course: Course,
        entrants: Sequence[Entrant],
        *,
        beyond: Sequence[Candidate] = (),
        exhaustive: bool = False,
        pricing: Pricing | None = None,
    ) -> None:
        self.course = course
        self._entrants: dict[Candidate, Entrant] = {each.candidate: each for each in entrants}
        self._beyond = beyond
        self._metric = METRICS[course.metric]
        self.references = (*beyond, *REFERENCES[self._metric.task].values())
        """Measured beside the entrants, and never the winner."""
        self._pricing = pricing
        # A priced score is relative to all the others, so all are needed.
        self._exhaustive = exhaustive or pricing is not None or not course.decisive
        self.trials: dict[Candidate, list[Trial]] = {
            runner: [] for runner in (*self._entrants, *self.references)
        }
        self._halted: dict[Candidate, tuple[Status, str]] = {}

    def halt(self, runner: Candidate, status: Status, reason: str) -> None:
        self._halted[runner] = (status, reason)

    def next_round(self) -> list[Candidate]:
        """Those whose next stage is due, the leader first. Empty when the race is over."""
        wanted = self._contending() or self._unfinished()
        depth = min((len(self.trials[runner]) for runner in wanted), default=0)
        return [runner for runner in wanted if len(self.trials[runner]) == depth]

    def standings(self) -> Standings:
        scored = self._scored()
        winner = self._leader(scored, [runner for runner in self._entrants if runner in scored])
        wanted = {*self._contending(), *self._unfinished()}
        rows = {
            runner: self._row(runner, scored, winner, runner in wanted) for runner in self.trials
        }

        def place(runner: Candidate) -> tuple[object, ...]:
            score = rows[runner].score
            return runner != winner, math.inf if score is None else -self._metric.sign * score

        results = [
            Placed(rank=rank, **dict(rows[runner]))
            for rank, runner in enumerate(sorted(self._entrants, key=place), start=1)
        ]
        return Standings(
            winner=results[0].algorithm if winner else None,
            results=results,
            references=[rows[runner] for runner in REFERENCES[self._metric.task].values()],
            beyond=[rows[runner] for runner in self._beyond],
            scheme=self.course.scheme,
            folds=self.course.folds,
            cpu_seconds=round(sum(t.seconds for r in self._entrants for t in self.trials[r]), 3),
        )

    def _contending(self) -> list[Candidate]:
        """Those whose next stage may change the winner or its score, as things stand."""
        able = [runner for runner in self._entrants if runner not in self._halted]
        leader = self._leader(self.trials, [runner for runner in able if self.trials[runner]])
        runners = [*filter(None, [leader]), *able, *self.references]
        goals = dict.fromkeys(runners, len(self.course.stages))
        if leader and not self._exhaustive:
            goals |= dict.fromkeys(self.references, self.course.samples + 1)
            for runner in (runner for runner in able if runner != leader):
                shared = min(len(self.trials[runner]), len(self.trials[leader]))
                goals[runner] = shared + (not shared or self._worth_running(runner, leader))
        return [
            runner
            for runner, goal in goals.items()
            if len(self.trials[runner]) < min(goal, len(self.course.stages))
            and runner not in self._halted
        ]

    def _unfinished(self) -> list[Candidate]:
        """Those who have run some of the folds, but not all."""
        return [
            runner
            for runner, trials in self.trials.items()
            if self.course.samples < len(trials) < len(self.course.stages)
            and runner not in self._halted
        ]

    def _leader(
        self, trials: dict[Candidate, list[Trial]], among: list[Candidate]
    ) -> Candidate | None:
        leader = None
        for runner in sorted(among, key=lambda runner: -len(trials[runner])):
            if leader is None or self._lead(trials[runner], trials[leader]).mean > 0:
                leader = runner
        return leader

    def _lead(self, one: list[Trial], other: list[Trial]) -> Estimate:
        """On shared folds if there are any, and otherwise each at the size that it has reached."""
        if (shared := min(len(one), len(other))) > self.course.samples:
            return Estimate.of_gap(self.course, one, other)
        first, second = (trials[: self.course.samples + 1][-1] for trials in (one, other))
        ours, theirs = (Estimate.of(self.course, trials).mean for trials in (one, other))
        return replace(Estimate.of(self.course, [first - second] * shared), mean=ours - theirs)

    def _worth_running(self, runner: Candidate, leader: Candidate) -> bool:
        """Weighs what it may yet gain on the leader, over all the folds, against its cost."""
        course, ours, theirs = self.course, self._entrants[runner], self._entrants[leader]
        gap = Estimate.of_gap(course, self.trials[runner], self.trials[leader])
        stage, mean = gap.stages[0], gap.mean
        if stage.sampled and mean > gap.margin:  # no prediction outweighs a clear lead
            return True
        share = ours.expected_seconds / sum(e.expected_seconds for e in self._entrants.values())
        if stage.sampled:
            depth = course.stages.index(stage)
            growths = course.samples - depth
            error = max(course.loss(self.trials[leader][-1]), 0)
            drift = _DRIFT_BY_ERROR * math.sqrt(error * course.span) + _DRIFT_BY_GAP * abs(mean)
            variance = gap.variance + growths * drift**2
            predicted = self._metric.sign * (ours.expected_score - theirs.expected_score)
            mean += (1 - (1 - _TRUST_IN_PREDICTION) ** growths) * (predicted - mean)
            if depth:  # whoever is catching up is likely to go on doing so
                before = self.trials[runner][depth - 1] - self.trials[leader][depth - 1]
                mean += _MOMENTUM * max(gap.mean - before.score, 0)
            share /= 4 ** (growths - 1)
        else:
            variance = gap.variance * (1 / len(gap.stages) - 1 / course.folds)
        return _expected_gain(mean, variance) > _PRICE * course.span * max(share, _LEAST_SHARE)

    def _scored(self) -> dict[Candidate, list[Trial]]:
        """The trials that may be shown, in the race's own metric."""
        failed = {runner for runner, (status, _) in self._halted.items() if status == "failed"}
        sound = {runner: each for runner, each in self.trials.items() if runner not in failed}
        if self._pricing:
            sound = self._priced(sound, self._pricing)
        return {runner: trials for runner, trials in sound.items() if trials}

    def _priced(
        self, raw: dict[Candidate, list[Trial]], price: Pricing
    ) -> dict[Candidate, list[Trial]]:
        """A stage counts once all have run it; the first as soon as there are two to compare."""
        field = [runner for runner in self._entrants if runner in raw]
        depth = min((len(raw[r]) for r in field if r not in self._halted), default=None)
        priced: dict[Candidate, list[Trial]] = {runner: [] for runner in raw}
        for runner, trials in raw.items():
            for stage, trial in enumerate(trials[: depth if depth != 0 else 1]):
                rivals = [raw[r][stage] for r in field if r != runner and len(raw[r]) > stage]
                if rivals:
                    scores, seconds = np.array([(t.score, t.seconds) for t in (trial, *rivals)]).T
                    score = float(price(scores, seconds)[0])
                    influence = trial.influence * score / (trial.score or 1)
                    priced[runner].append(replace(trial, score=score, influence=influence))
        return priced

    def _row(
        self,
        runner: Candidate,
        scored: dict[Candidate, list[Trial]],
        winner: Candidate | None,
        wanted: bool,
    ) -> RaceRow:
        numbers = self._numbers(scored[runner]) if runner in scored else {}
        tied = False
        if winner and runner in scored:
            gap = Estimate.of_gap(self.course, scored[winner], scored[runner])
            lead = self._lead(scored[winner], scored[runner])
            tied = all(abs(each.mean) <= each.margin for each in (gap, lead))
            if runner in self._entrants and (wanted or runner in self._halted):
                tied = gap.mean <= gap.margin  # having had fewer rows is not being worse
            numbers |= {"behind": self._metric.rounded(gap.mean, 6), "tied": tied}

        finished = len(self.trials[runner]) == len(self.course.stages)
        status: Status
        if runner in self._halted:
            status, reason = self._halted[runner]
        elif wanted or finished or tied or runner in self.references:
            status, reason = "running" if wanted else "measured", None
        else:
            rows = self.course.stages[len(self.trials[runner]) - 1].train_rows
            status, reason = "dropped", f"Too far behind when trained on {rows:,} rows."
        return RaceRow.model_validate(
            {"algorithm": runner.name, "status": status, "reason": reason, **numbers}
        )

    def _numbers(self, trials: list[Trial]) -> dict[str, object]:
        estimate = Estimate.of(self.course, trials)
        score, bounded = self._metric.sign * estimate.mean, self._metric.bounded
        low, high = score - estimate.margin, score + estimate.margin
        return {
            "score": self._metric.rounded(score, 6),
            "interval": (
                self._metric.rounded(bounded(low), 6),
                self._metric.rounded(high if self._pricing else bounded(high), 6),
            ),
            "seconds": round(fmean(t.seconds for t in trials[-len(estimate.stages) :]), 4),
            "rows": max(stage.train_rows for stage in estimate.stages),
            "tested_rows": estimate.tested_rows,
            "folds": len(estimate.stages),
            "sampled": estimate.stages[0].sampled,
        }


def _expected_gain(mean: float, variance: float) -> float:
    """The mean of the positive part of a normal variable."""
    if variance <= 0:
        return 0
    spread = math.sqrt(variance)
    return spread * _NORMAL.pdf(mean / spread) + mean * _NORMAL.cdf(mean / spread)
