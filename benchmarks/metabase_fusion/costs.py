"""CPU seconds: of measuring a table, and of serving a ranker with each option."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from benchmarks.metabase_fusion.folds import datasets, shipped, snapshot
from samo.app.measuring import Source
from samo.ensemble.recipes import RECIPES
from samo.metabase.ranker import Ranker
from samo.profiling.canonical import canonical, reference_sample
from samo.profiling.metafeatures import neighbourhood, network, separability
from samo.profiling.metafeatures.distances import between_rows
from samo.profiling.metafeatures.extraction import extract
from samo.profiling.metafeatures.sample import Caps, draw_sample
from samo.profiling.probe.running import run_probe
from samo.ranking.advisor import Advisor
from samo.tables.options import Limits, ReadOptions
from samo.tables.report import TableReport

OPTIONS = ("None", "--recipe fusion", "--similar-by embedding", "--probe-share 0.5")

_REPORT = TableReport(
    name="any", target="y", rows=200, classes=2, class_counts={"a": 100, "b": 100}, columns=()
)


class Subject(BaseModel, frozen=True):
    name: str


class Seconds(BaseModel, frozen=True):
    of: dict[str, float]


def measuring(corpus: Path, subject: Subject) -> Seconds:
    path = corpus / f"{subject.name}.parquet"
    table = canonical(
        reference_sample(Source(path, path.name, ReadOptions(), Limits()).read().dataset)
    )
    sample = draw_sample(table, Caps())

    def complexity() -> None:
        separability.measure(sample, Caps())
        distances = between_rows(sample)
        neighbourhood.measure(sample, distances)
        network.measure(sample, distances)

    with np.errstate(all="ignore"):
        return Seconds(
            of={
                "features": _seconds(lambda: extract(table)),
                "complexity": _seconds(complexity),
                "probe": _seconds(lambda: run_probe(table)),
            }
        )


def serving(option: Subject) -> Seconds:
    """Needs a new process, since loading pays for imports and compilation."""
    ranker, known, advisors = _ranker_with(option.name), datasets()[:20], list[Advisor]()
    loading = _seconds(lambda: advisors.append(Advisor(ranker, snapshot())))

    def answer() -> None:
        for dataset in known:
            advisors[0].needs_probe(dataset.features)
            advisors[0].advise(dataset.features, dataset.probe, _REPORT)

    return Seconds(of={"loading": loading, "answering": _seconds(answer) / len(known)})


def _ranker_with(option: str) -> Ranker:
    """The shipped accuracy ranker with the option; for `fusion`, with every network seated."""
    accuracy = {m.plan.probe: m for m in shipped().models if m.plan.metric == "accuracy"}
    ranker = accuracy[True].model_dump()
    if "fusion" in option:
        pool = ranker["blueprint"]["pool"] = RECIPES["fusion"].pool(0)
        for point in ranker["blueprint"]["front"]:
            point["weights"] += [1] * (len(pool) - len(point["weights"]))
    elif "embedding" in option:
        ranker["plan"]["similar_by"] = "embedding"
    elif "share" in option:
        ranker["plan"]["probe_share"] = 0.5
        ranker["unprobed_blueprint"] = accuracy[False].blueprint
        ranker["reference_merits"] += accuracy[False].reference_merits
    return Ranker.model_validate(ranker)


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start
