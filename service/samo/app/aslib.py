"""Scores the ensemble on an ASlib scenario."""

from pathlib import Path
from tempfile import TemporaryDirectory

from samo.app.workers import background_pool
from samo.ensemble.selection import SearchSettings
from samo.execution.backlog import Progress
from samo.settings import Settings
from samo.study.aslib.crossvalidation import cross_validate
from samo.study.aslib.report import Report
from samo.study.aslib.scenario import Scenario
from samo.study.runs import Runs


def study_scenario(
    settings: Settings,
    scenario: Scenario,
    search: SearchSettings,
    seeds: int,
    out: Path | None,
    progress: Progress,
) -> Report:
    """The seeds count up from the search's. Without `out`, no fold's result is kept."""
    searches = [SearchSettings(**dict(search) | {"seed": search.seed + at}) for at in range(seeds)]
    with TemporaryDirectory() as scratch, background_pool(settings) as pool:
        runs = Runs(out or Path(scratch), scenario.id, pool, progress)
        return cross_validate(scenario, searches, runs)
