"""A stored model, refitted and ready to advise on tables."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from samo.arrays import Floats, Ints
from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUES
from samo.ensemble.calibration import Forecast
from samo.ensemble.selection import Selection
from samo.errors import InputError, SamoError
from samo.metabase.ranker import Plan, Ranker
from samo.metabase.snapshot import KnownDataset, Snapshot, Values, Versions
from samo.profiling.metafeatures.names import NAMES
from samo.ranking import cautions
from samo.ranking.advice import Advice, Influence, Leaders, RankedAlgorithm, SimilarDataset
from samo.ranking.fitted import FittedEnsemble, reference_merits, usable_datasets
from samo.ranking.gate import ProbeGate
from samo.ranking.inputs import Describer, plan_scores
from samo.ranking.readings import signal
from samo.ranking.similar import embedded_distances, most_similar, plain_distances
from samo.tables.report import TableReport
from samo.tasks.metrics import OF_POSITIVE

_LISTED = 5
_DRIFT = 0.1
# A leader is at least half as likely to win as the first: it would beat it one time in three.
_TIED_ODDS = 0.5
_NEGLIGIBLE_GAP = 0.005
_UNFAMILIAR_QUANTILE = 0.98


class Advisor:
    """`drifted` says that the refit differs from the trained model, as after a library upgrade."""

    def __init__(self, model: Ranker, snapshot: Snapshot) -> None:
        if not model.versions == snapshot.versions == Versions():
            raise SamoError(
                f"This model was trained on measurements of other versions ({model.versions}) than"
                f" this release makes ({Versions()}). Rebuild the meta-base and retrain."
            )
        self.model = model
        datasets = usable_datasets(snapshot, model.plan.metric, model.plan.candidates)
        self._datasets = datasets
        self._parts = [_Part(datasets, plan, blueprint) for plan, blueprint in model.parts()]
        self._gate = ProbeGate(self._parts[0].fitted.describer) if model.plan.gated else None
        refitted = reference_merits(*(part.fitted for part in self._parts))
        self.drifted = not np.allclose(refitted, model.reference_merits, atol=_DRIFT)

    def rehearses(self, candidates: Sequence[Algorithm] | None) -> bool:
        """Whether a ranking of these gains enough from a rehearsal to wait for one."""
        return bool(self.model.rehearsed and set(candidates or ()) - set(PAPER))

    @cached_property
    def _rehearsed(self) -> "_Part":
        assert self.model.rehearsed
        datasets = [dataset for dataset in self._datasets if dataset.is_rehearsed]
        return _Part(datasets, self.model.plan.with_rehearsal(), self.model.rehearsed.blueprint)

    def needs_probe(self, features: Values | None) -> bool:
        """A gate needs none until it has seen the `features`."""
        if self._gate is None:
            return self.model.plan.probe
        return features is not None and bool(self._gate.admits([features])[0])

    def advise(
        self,
        features: Values,
        probe: Values | None,
        report: TableReport,
        candidates: Sequence[Algorithm] | None = None,
    ) -> Advice:
        """`features` and `probe` describe the reference sample, and `report` the whole table.

        By default the nine are ranked, and the other classifiers apart from them.
        """
        if probe is None and report.positive is not None and self.model.plan.metric in OF_POSITIVE:
            raise InputError(
                "Only the probe can foresee a score for one class. Leave `probe` on, or "
                "`positive` out."
            )
        part = self._parts[-1 if probe is None else 0]
        if probe and self.rehearses(candidates):
            part = self._rehearsed
        return part.advise(features, probe or {}, report, candidates)


class _Part:
    """One of a model's ensembles, and all that explains its rankings."""

    def __init__(self, datasets: Sequence[KnownDataset], plan: Plan, blueprint: Selection) -> None:
        self._datasets, self._names = datasets, plan.candidates
        self._describer = Describer(datasets, plan)
        self._measured = plan_scores(datasets, plan).scores
        self.fitted = FittedEnsemble(self._describer, blueprint)
        self._member_pool = self.fitted.selector.member_pool
        self._distances = plain_distances(self._member_pool)
        self._embedded = (
            embedded_distances(self._member_pool, plan.seed)
            if plan.similar_by == "embedding"
            else None
        )

        scored = self._describer.scored
        strangers = scored.families[:, None] != scored.families
        nearest = self._distances(scored.cases).min(axis=1, where=strangers, initial=np.inf)
        self._familiar_distance = np.quantile(nearest, _UNFAMILIAR_QUANTILE)

    def advise(
        self,
        features: Values,
        probe: Values,
        report: TableReport,
        asked: Sequence[Algorithm] | None,
    ) -> Advice:
        case, describer = self._describer.cases([features], [probe]), self._describer
        forecast = self.fitted.forecast(case)
        everyone = np.argsort(-forecast.merits[0], kind="stable")
        task, unit = describer.plan.task, describer.metric.unit(report.target_summary)
        everyone = everyone[np.isin(np.array(self._names)[everyone], [*CATALOGUES[task]])]
        usual = PAPER if task == "classification" else self._names
        wanted = np.isin(np.array(self._names)[everyone], asked or usual)
        unranked = [name for name in asked or () if name not in self._names]
        if not wanted.any():
            raise InputError(f"{cautions.unranked(unranked)[0].message} Add `paper` to them.")
        order, others = everyone[wanted], everyone[:0] if asked else everyone[~wanted]
        rows = partial(self._rows, forecast, features, report.rows, unit)
        ranking, beyond = rows(order, among=order), rows(others, among=everyone)
        distances = self._distances(case)[0]
        best = forecast.expected[0, order[0] if asked else everyone[0]]
        trial = describer.trial_accuracy(features, probe), signal([probe], task)[0]
        # An error in the target's unit is judged by its own size.
        negligible = _NEGLIGIBLE_GAP * (best * unit if describer.metric.in_units else 1)
        return Advice(
            ranking=ranking,
            beyond=beyond,
            unranked=unranked,
            leaders=_leaders(ranking, negligible),
            similar_datasets=self._similar(
                self._embedded(case)[0] if self._embedded else distances, np.sort(order)
            ),
            influences=self._influences(features, probe, order, forecast),
            warnings=[
                *cautions.sampled(report, features),
                *cautions.unfamiliar(distances.min(), self._familiar_distance),
                *cautions.no_signal(report, describer.plan.metric, best, *trial),
                *cautions.unranked(unranked),
            ],
        )

    def _rows(
        self, forecast: Forecast, features: Values, rows: int, unit: float, order: Ints, among: Ints
    ) -> list[RankedAlgorithm]:
        chances, timing = forecast.probability_best[0].clip(min=1e-12), self._describer.timing
        seconds, apart = timing.seconds([features], rows)[0], timing.predict_seconds(features, rows)

        def shown(scores: Floats, at: int) -> float:
            return self._describer.metric.rounded(unit * scores[0, at], 5)

        return [
            RankedAlgorithm(
                rank=rank,
                algorithm=self._names[at],
                expected_score=shown(forecast.expected, at),
                interval=(shown(forecast.low, at), shown(forecast.high, at)),
                probability_best=round(chances[at] / chances[among].sum(), 7),
                expected_seconds=_rough(seconds[at]),
                expected_fit_seconds=None if apart is None else _rough(seconds[at] - apart[at]),
                expected_predict_seconds=None if apart is None else _rough(apart[at]),
            )
            for rank, at in enumerate(order, start=1)
        ]

    def _similar(self, distances: Floats, among: Ints) -> list[SimilarDataset]:
        """Each with its best among these candidates, so only those that measured one."""
        scores = np.nan_to_num(self._measured[:, among], nan=-np.inf)
        return [
            SimilarDataset(
                name=self._datasets[row].name,
                best_algorithm=self._names[among[scores[row].argmax()]],
                best_score=round(self._describer.metric.from_quality(scores[row].max()), 4),
                distance=round(distances[row], 3),
            )
            for row in most_similar(np.where(scores.max(axis=1) > -np.inf, distances, np.inf))
        ]

    def _influences(
        self, features: Values, probe: Values, order: Ints, forecast: Forecast
    ) -> list[Influence]:
        """Puts a typical value in each meta-feature's place, and sees how far the merits move."""
        typical = dict(zip(NAMES, self._member_pool.scaling.medians.tolist(), strict=False))
        variants = [*(features | {name: typical[name]} for name in NAMES), features]
        cases = self._describer.cases(variants, [probe] * len(variants))
        merits = self.fitted.selector.merits(cases)
        # Moves count by a candidate's chance of winning: the order of the last matters little.
        relevance = np.sqrt(forecast.probability_best[0, order].clip(min=1e-12))
        moves = (merits[-1] - merits[:-1])[:, order]
        moves = relevance * (moves - np.average(moves, axis=1, weights=relevance, keepdims=True))
        effects = np.abs(moves).mean(axis=1)
        return [
            Influence(
                feature=NAMES[at],
                value=features[NAMES[at]],
                typical=typical[NAMES[at]],
                favours=self._names[order[moves[at].argmax()]],
                effect=round(effects[at] / effects.sum(), 4),
            )
            for at in np.argsort(-effects, kind="stable")[:_LISTED]
            if effects[at] > 1e-12
        ]


def _rough(seconds: float) -> float:
    return float(f"{seconds:.2g}")


def _leaders(ranking: list[RankedAlgorithm], negligible: float) -> Leaders:
    first = ranking[0]
    tied = [
        entry
        for entry in ranking
        if entry.probability_best >= _TIED_ODDS * first.probability_best
        or abs(entry.expected_score - first.expected_score) <= negligible
    ]
    cheapest = min(tied, key=lambda entry: entry.expected_seconds)
    return Leaders(tied=[entry.algorithm for entry in tied], cheapest=cheapest.algorithm)
