"""Reruns one of the paper's experiments on a snapshot of the meta-base."""

from pathlib import Path

from samo.errors import InputError
from samo.execution.backlog import Progress
from samo.execution.pool import Pool
from samo.metabase.snapshot import Snapshot
from samo.ranking.training import training_datasets
from samo.study import learners, optimizers, sensitivity
from samo.study.design import Design
from samo.study.paper import paper_part
from samo.study.report import Report
from samo.study.runs import Runs

_RUNS = "runs"
_STUDIES = {
    "optimizers": optimizers.study,
    "learners": learners.study,
    "sensitivity": sensitivity.study,
}


def run_study(
    name: str, snapshot: Snapshot, design: Design, out: Path, pool: Pool, progress: Progress
) -> Report:
    """Writes the tables and plots to `out`, and each finished run to `out/runs`."""
    _spare_other_files(out)
    snapshot = studied(snapshot, design)
    runs = Runs(out / _RUNS, snapshot.id, pool, progress)
    tables, plots = _STUDIES[name](snapshot.datasets, design, runs)
    report = Report(study=name, datasets=len(snapshot.datasets), design=design, tables=tables)
    report.write(out)
    for file_name, plot in plots.items():
        plot.savefig(out / file_name)
    return report


def _spare_other_files(out: Path) -> None:
    """A folder with runs is the studies' own, and they may write their tables there again."""
    if any((out / _RUNS).glob("*.json")):
        return
    patterns = [name + ending for name in _STUDIES for ending in (".md", "-*.csv")]
    for pattern in (*patterns, optimizers.PLOT_FILE):
        for path in out.glob(pattern):
            raise InputError(f"A study could overwrite {path}. Move it, or choose another --out.")


def studied(snapshot: Snapshot, design: Design) -> Snapshot:
    """The datasets that have scores for every target."""
    snapshot = snapshot.with_datasets(each for each in snapshot.datasets if not each.is_noise)
    if not design.all_datasets:
        snapshot = paper_part(snapshot)
        if not snapshot.datasets:
            raise InputError("The meta-base has none of the paper's datasets. Add --all-datasets.")
    if design.split_families:
        snapshot = snapshot.with_datasets(
            each.model_copy(update={"family": each.name}) for each in snapshot.datasets
        )
    for metric in design.metrics:
        snapshot = snapshot.with_datasets(training_datasets(snapshot, metric))
    return snapshot
