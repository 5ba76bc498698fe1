"""Measures samo and its rivals on the meta-base as it is now."""

from samo.advisor.evaluation import evaluate
from samo.advisor.scorecard import Evaluation
from samo.app.service import Service
from samo.app.workers import background_pool
from samo.ensemble.blueprint import SearchSettings
from samo.execution.tasks import Progress
from samo.names import Metric


def evaluate_metabase(
    service: Service, metric: Metric, search: SearchSettings, progress: Progress
) -> Evaluation:
    with background_pool(service.settings) as pool:
        return evaluate(service.snapshot(), metric, search, pool, progress)
