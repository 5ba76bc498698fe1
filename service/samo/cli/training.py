"""`samo train`, `samo evaluate` and `samo models`."""

from typing import Annotated

import typer
from typer import Option

from samo.cli.options import (
    METRIC_HELP,
    Cursor,
    Given,
    Json,
    Limit,
    MetricName,
    open_service,
    with_answering,
    with_search,
)
from samo.tasks.metrics import METRICS, parse_metric

app = typer.Typer()


@app.command()
@with_answering
@with_search
def train(
    search: Given,
    answering: Given,
    metrics: Annotated[
        list[str] | None,
        Option("--metric", metavar="METRIC", help=f"{METRIC_HELP} Repeatable; by default all."),
    ] = None,
    probe: Annotated[
        bool | None, Option("--probe/--no-probe", help="Train one of the two kinds, not both.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Promote a model even if it is worse.")] = False,
    as_json: Json = False,
) -> None:
    """Train new models on the meta-base, and promote those that are no worse.

    Example: samo train --metric f1 --probe
    """
    from samo.app.retraining import RetrainRequest, retrain
    from samo.cli import output, printouts

    request = RetrainRequest.model_validate(
        search | answering | {"metrics": metrics or None, "probe": probe, "force": force}
    )
    with open_service() as service, output.progress_bar("Training") as progress:
        result = retrain(service, request, progress)
    output.show(result, as_json, printouts.trained_models)


@app.command()
@with_search
def evaluate(
    search: Given,
    metric: MetricName = "accuracy",
    whole_catalogue: Annotated[
        bool, Option("--whole-catalogue", help="Choose among all candidates, not only the nine.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Compare samo with its rivals on held-out families of the meta-base.

    Example: samo evaluate --metric f1
    """
    from samo.app.workers import background_pool
    from samo.cli import output, printouts
    from samo.ensemble.selection import SearchSettings
    from samo.ranking.evaluation import evaluate

    chosen, settings = parse_metric(metric), SearchSettings(**search)
    with (
        open_service() as service,
        output.progress_bar("Evaluating") as progress,
        background_pool(service.settings) as pool,
    ):
        evaluation = evaluate(
            service.snapshot(METRICS[chosen].task),
            chosen,
            settings,
            pool,
            progress,
            whole_catalogue,
        )
    output.show(evaluation, as_json, printouts.evaluation)


@app.command()
def models(
    activate: Annotated[
        str | None, Option(metavar="ID", help="Promote this version, or roll back to it.")
    ] = None,
    limit: Limit = 50,
    cursor: Cursor = None,
    as_json: Json = False,
) -> None:
    """List the model versions, newest first, or activate one.

    Example: samo models --activate ID
    """
    from samo.cli import output, printouts
    from samo.store.paging import PageQuery

    with open_service() as service:
        if activate:
            output.show(service.activate(activate), as_json, printouts.activated)
        else:
            page = service.list_models(PageQuery(limit=limit, cursor=cursor))
            output.show(page, as_json, printouts.models)
