"""Turns a table's meta-features and probe into what the ensemble reads."""

from collections.abc import Sequence

import numpy as np

from samo.arrays import Floats, Ints
from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.ensemble.cases import Cases, ScoredCases, centred, merit_of, regret_of
from samo.metabase.ranker import Plan
from samo.metabase.scores import ScoreTable, adjusted_ratio, score_table
from samo.metabase.snapshot import KnownDataset, Values
from samo.profiling.metafeatures.names import FAMILIES, NAMES, SHAPE_NAMES
from samo.profiling.probe.names import POSITIVE_SHARE, ROSTERS, WITH_GAINS
from samo.ranking.contrasts import Columns, contrasts, landmark_accuracies
from samo.ranking.readings import ProbeReadings, matrix_of, read_scores, signal
from samo.ranking.timing import Timing
from samo.tasks.metrics import METRICS, OF_POSITIVE, QualityMetric
from samo.tasks.registry import TASKS

_SIZES = ("nr_inst", "nr_attr", "nr_class", "attr_to_inst")
_TYPICAL_ROWS = 1_000
_EVEN_DEFERENCE_NOISE = 0.025
# Half of the catalogue has no scout of its own, and only learning tells those apart.
_WARY_DEFERENCE = 0.3
# In standard errors. The best of ten scouts comes this far by luck, and a real lead is sure there.
_LUCKY_SIGNAL, _SURE_SIGNAL = 2, 6


class Describer:
    """Describes tables for one plan. All that it learns comes from `datasets`, the training set."""

    def __init__(self, datasets: Sequence[KnownDataset], plan: Plan) -> None:
        self.plan = plan
        self.timing = Timing(datasets, plan.candidates)
        self.metric = METRICS[plan.metric]
        self._quality = self.metric.measured_as
        self._probe = ProbeReadings(plan)
        self._roster = ROSTERS[plan.task]
        cases, names = self._describe(*_measurements(datasets))
        key = [plan.recipe != "paper" and (n in _SIZES or n not in NAMES) for n in names]
        scores = plan_scores(datasets, plan).filled()
        self.scored = ScoredCases(
            cases, scores, family_codes(datasets), names, np.array(key), _groups(names)
        )

    def cases(self, features: Sequence[Values], probes: Sequence[Values]) -> Cases:
        return self._describe(features, probes)[0]

    def known_cases(self, datasets: Sequence[KnownDataset]) -> Cases:
        return self.cases(*_measurements(datasets))

    def probe_estimates(self, datasets: Sequence[KnownDataset]) -> Floats:
        """The probe's own estimate of the plan's metric, by (dataset, candidate)."""
        features, probes = _measurements(datasets)
        return self._in_plan_metric(self._probe.scores(probes, self._quality), features)

    def trial_accuracy(self, features: Values, probe: Values) -> float:
        """The best accuracy among the scouts or, without the probe, the landmarks."""
        return float(self._trial_scores(_by_name([features]), [probe], "accuracy").max())

    def _describe(
        self, features: Sequence[Values], probes: Sequence[Values]
    ) -> tuple[Cases, tuple[str, ...]]:
        columns = _by_name(features)
        shape = _shape(features) if self.plan.task == "regression" else {}
        columns |= shape
        if self.plan.recipe != "paper":
            columns |= contrasts(columns)

        quality = self._trial_scores(columns, probes, self._quality)
        estimates, best = self._in_plan_metric(quality, features), quality.max(axis=1)
        noise = TASKS[self.plan.task].noise(best, self._telling_rows(columns, probes))

        size = np.log(columns["nr_inst"] / _TYPICAL_ROWS)
        merit = merit_of(regret_of(estimates), noise)
        clues = [merit, merit * size[:, None], centred(estimates)]
        difficulty = shape["target_kurtosis"] if shape else np.log(columns["nr_class"])
        doubts = [size, difficulty]
        if shape:
            doubts += [best, shape["target_deviation_ratio"]]
        if self.plan.probe:
            more_clues, more_columns = self._read_probe(probes, noise)
            clues += more_clues
            columns |= (
                more_columns
                | self._by_candidate("merit", merit, self._probe.offered)
                | {"probe.best": best}
            )
            doubts.append(self._probe.shortfalls(probes).mean(axis=1))

        anchor = estimates.max(axis=1)
        if self.plan.probe and self.plan.wary:
            leads = self._leads_of_scouts(probes, noise)
            trust = np.interp(
                np.nan_to_num(signal(probes, self.plan.task), nan=99),
                (_LUCKY_SIGNAL, _SURE_SIGNAL),
                (0, 1),
            )
            anchor -= (1 - trust) * (anchor - self._without_signal(probes, estimates))
            columns |= {f"probe.{name}.lead": lead for name, lead in leads.items()}
            columns["probe.trust"] = trust
            doubts.append(trust)
            calibrated = self._probe.scores(probes, self._roster.steadiest, tuned=True)
            clues += [merit * trust[:, None], merit_of(regret_of(calibrated), noise)]
            # The same for every candidate, so that each learns its own slope on them.
            shared = (*leads.values(), size, difficulty, trust)
            clues += [np.broadcast_to(each[:, None], merit.shape) for each in shared]

        cases = Cases(
            features=np.column_stack([*columns.values()]),
            evidence=np.stack(clues, axis=2),
            estimate=merit,
            deference=self._deference(noise),
            anchor=anchor,
            noise=noise,
            doubts=np.column_stack(doubts),
        )
        return cases, tuple(columns)

    def _trial_scores(
        self, columns: Columns, probes: Sequence[Values], metric: QualityMetric
    ) -> Floats:
        if self.plan.probe:
            return self._probe.scores(probes, metric)
        best_landmark = np.max([*landmark_accuracies(columns).values()], axis=0)
        return np.tile(best_landmark[:, None], len(self.plan.candidates))

    def _read_probe(self, probes: Sequence[Values], noise: Floats) -> tuple[list[Floats], Columns]:
        """What the probe adds to its estimate: second opinions, and how much training was cut."""
        others = [metric for metric in self._roster.opinions if metric != self._quality]
        opinions = [
            merit_of(regret_of(self._probe.scores(probes, metric)), noise) for metric in others
        ]
        gains, shortfalls = self._probe.gains(probes, self._quality), self._probe.shortfalls(probes)
        relative_gains = np.tanh(gains / (0.02 + 2 * noise[:, None]))
        columns = (
            self._by_candidate(f"{others[-1]}_merit", opinions[-1], self._probe.offered)
            | self._by_candidate("gain", gains, WITH_GAINS)
            | self._by_candidate("shortfall", shortfalls, self._roster.cut_short)
        )
        return [*opinions, relative_gains, shortfalls, relative_gains * shortfalls], columns

    def _telling_rows(self, columns: Columns, probes: Sequence[Values]) -> Floats:
        """A metric that counts a rare class in full is as noisy as on a much smaller table."""
        rows = columns["nr_inst"]
        if not (self.plan.wary and self.metric.by_class):
            return rows
        evenness = np.nan_to_num(1 - columns["c2"], nan=1).clip(1e-4, 1)
        share = 2 * evenness / (1 + evenness)
        if self._quality in OF_POSITIVE:
            share = np.fmin(share, 2 * matrix_of(probes, [POSITIVE_SHARE])[:, 0])
        return np.asarray(rows * share)

    def _leads_of_scouts(self, probes: Sequence[Values], noise: Floats) -> Columns:
        scouts = self._probe.of_scouts(probes, self._roster.steadiest, tuned=True)
        leads = dict(zip(self._probe.scouts, merit_of(regret_of(scouts), noise).T, strict=True))
        if "text" not in self._probe.offered:
            return leads
        text, plain = read_scores(probes, ["text", "lr"], "log_loss", tuned=True).T
        return leads | {"text": np.nan_to_num(np.tanh((text - plain) / (0.02 + noise))).clip(min=0)}

    def _without_signal(self, probes: Sequence[Values], estimates: Floats) -> Floats:
        """What the leader would score if its lead were luck."""
        typical = np.median(estimates, axis=1)
        if self._quality in ("precision", "recall", "f1") or self.metric.time_price:
            return np.asarray(typical)
        chance = read_scores(probes, ["chance"], self._quality)[:, 0]
        return np.where(np.isnan(chance), typical, chance)

    def _by_candidate(self, what: str, values: Floats, wanted: Sequence[Algorithm]) -> Columns:
        columns = dict(zip(self.plan.candidates, values.T, strict=True))
        return {f"probe.{name}.{what}": columns[name] for name in wanted if name in columns}

    def _deference(self, noise: Floats) -> Floats:
        """On a tiny table the probe trains in full and errs by chance, which nothing corrects."""
        if self.plan.probe and self.plan.recipe != "paper":
            most = _WARY_DEFERENCE if self.plan.wary else 1
            return most * noise**2 / (noise**2 + _EVEN_DEFERENCE_NOISE**2)
        return np.zeros_like(noise)

    def _in_plan_metric(self, quality: Floats, features: Sequence[Values]) -> Floats:
        if self.metric.time_price is None:
            return quality
        seconds, field = self.timing.seconds(features), np.isin(self.plan.candidates, PAPER)
        return adjusted_ratio(quality, seconds, self.metric.time_price, field)


def plan_scores(datasets: Sequence[KnownDataset], plan: Plan) -> ScoreTable:
    return score_table(datasets, plan.metric, plan.candidates)


def plan_utilities(datasets: Sequence[KnownDataset], plan: Plan) -> Floats:
    """What picks are judged by: scores in the metric's unit, signed so that higher is better."""
    metric = METRICS[plan.metric]
    return np.asarray(metric.sign * metric.from_quality(plan_scores(datasets, plan).filled()))


def family_codes(datasets: Sequence[KnownDataset]) -> Ints:
    return np.unique([dataset.family for dataset in datasets], return_inverse=True)[1]


def _groups(names: Sequence[str]) -> dict[str, list[int]]:
    """The four families, then whichever of the contrasts and the probe there are."""
    family_of = {name: family for family, members in FAMILIES.items() for name in members}
    groups: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        group = "probe" if name.startswith("probe.") else family_of.get(name, "contrasts")
        groups.setdefault(group, []).append(at)
    return groups


def _measurements(datasets: Sequence[KnownDataset]) -> tuple[list[Values], list[Values]]:
    return [dataset.features for dataset in datasets], [dataset.probe for dataset in datasets]


def _shape(features: Sequence[Values]) -> Columns:
    """The moments are softened, since one outlier can make them huge."""
    return dict(zip(SHAPE_NAMES, np.arcsinh(matrix_of(features, SHAPE_NAMES)).T, strict=True))


def _by_name(features: Sequence[Values]) -> Columns:
    return dict(zip(NAMES, matrix_of(features, NAMES).T, strict=True))
