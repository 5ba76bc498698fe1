"""Measures samo and its rivals on the meta-base as it is now."""

from samo.app.service import Service
from samo.app.workers import background_pool
from samo.ensemble.selection import SearchSettings
from samo.execution.backlog import Progress
from samo.ranking.evaluation import evaluate
from samo.ranking.scorecard import Evaluation
from samo.tasks.metrics import MetricName


def evaluate_metabase(
    service: Service, metric: MetricName, search: SearchSettings, progress: Progress
) -> Evaluation:
    with background_pool(service.settings) as pool:
        return evaluate(service.snapshot(), metric, search, pool, progress)
