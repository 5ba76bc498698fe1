"""`samo recommend`, `samo features` and `samo history`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from samo.cli.options import (
    METRIC_HELP,
    Cursor,
    File,
    Given,
    Json,
    Limit,
    MetricName,
    open_service,
    with_reading,
)
from samo.names import ALGORITHMS

if TYPE_CHECKING:
    from samo.tables.reading import Table

app = typer.Typer()


@app.command()
@with_reading
def recommend(
    file: File,
    reading: Given,
    metric: MetricName = "accuracy",
    probe: Annotated[bool, Option(help="Also try quick models on a small sample.")] = True,
    candidates: Annotated[
        list[str] | None, Option(metavar="A,B", help=f"Rank only some of {', '.join(ALGORITHMS)}.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rank the nine classifiers for a table.

    Example: samo recommend churn.csv --target churned --metric f1
    """
    from samo.app.answers import Question
    from samo.app.pipeline import profile_here
    from samo.cli import output, views

    question = Question.model_validate(
        {"metric": metric, "probe": probe, "candidates": candidates or ALGORITHMS}
    )
    table = _read(file, reading)
    with open_service() as service:
        # For one table, starting a worker would take longer than the work that it could share.
        answer = service.recommend(question, lambda kinds: profile_here(table, kinds))
    output.show(answer, as_json, views.recommendation)


@app.command()
@with_reading
def features(file: File, reading: Given, as_json: Json = False) -> None:
    """Measure the 150 meta-features of a table."""
    from samo.app.answers import MetaFeatures
    from samo.app.pipeline import kinds_for, profile_here
    from samo.cli import output, views

    profile = profile_here(_read(file, reading), kinds_for(probe=False))
    output.show(MetaFeatures.of(profile), as_json, views.meta_features)


def _read(file: Path, reading: Given) -> "Table":
    from samo.app.dataset_files import name_of
    from samo.app.pipeline import Source
    from samo.execution.pool import use_one_thread
    from samo.settings import load_settings
    from samo.tables.options import ReadOptions

    use_one_thread()
    return Source(file, name_of(file), ReadOptions(**reading), load_settings().limits).read()


@app.command()
def history(
    id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Show this one in full.")] = None,
    metric: Annotated[str | None, Option(metavar="METRIC", help=METRIC_HELP)] = None,
    top_algorithm: Annotated[str | None, Option(help="Only where this one ranked first.")] = None,
    dataset: Annotated[str | None, Option(help="Only the table of this name.")] = None,
    since: Annotated[str | None, Option(help="From this ISO date or time on, in UTC.")] = None,
    before: Annotated[str | None, Option(help="Up to, but without, this date or time.")] = None,
    limit: Limit = 50,
    cursor: Cursor = None,
    as_json: Json = False,
) -> None:
    """List past recommendations, newest first."""
    from samo.app.answers import Recommendation
    from samo.cli import output, views
    from samo.store.history import HistoryQuery

    filters = {"metric": metric, "top_algorithm": top_algorithm, "dataset": dataset}
    query = HistoryQuery.model_validate(
        filters | {"since": since, "before": before, "limit": limit, "cursor": cursor}
    )
    with open_service() as service:
        if id:
            answer = Recommendation.model_validate_json(service.past_answer(id))
            output.show(answer, as_json, views.recommendation)
        else:
            output.show(service.list_history(query), as_json, views.history)
