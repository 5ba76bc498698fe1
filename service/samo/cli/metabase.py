"""`samo metabase ...`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from samo.cli.options import Cursor, Given, Json, Limit, MetricName, open_service, with_reading
from samo.errors import InputError

if TYPE_CHECKING:
    from samo.app.benchmarking import Outcome

app = typer.Typer(help="The benchmarked datasets that models learn from.", no_args_is_help=True)

Folder = Annotated[Path, Argument(metavar="FOLDER")]
Seconds = Annotated[float, Option(help="Time limit for one candidate on one dataset.")]


@app.command()
@with_reading
def add(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files, or folders of them.")],
    reading: Given,
    family: Annotated[str | None, Option(help="Mark them as sharing underlying data.")] = None,
    seconds: Seconds = 600,
    replace: Annotated[
        bool, Option("--replace", help="Let another table take a name that is in use.")
    ] = False,
    candidates: Annotated[
        list[str] | None, Option(metavar="A,B", help="Score only these, and the others later.")
    ] = None,
    keep_predictions: Annotated[
        Path | None, Option(metavar="FOLDER", help="Save the out-of-fold predictions here.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Benchmark datasets into the meta-base. Run it again to resume, or to refresh what is stale.

    A manifest.csv beside the files gives their family and origin by name.

    Example: samo metabase add q3.csv --target churned
    """
    from samo.app.benchmarking import BenchmarkOptions, add_datasets
    from samo.app.dataset_files import find_dataset_files
    from samo.cli import output

    options = BenchmarkOptions.model_validate(
        {"reading": reading, "seconds": seconds, "replace": replace}
        | {"candidates": candidates, "keep_predictions": keep_predictions}
    )
    files = find_dataset_files(paths, family)
    with open_service() as service, output.progress_bar("Benchmarking") as progress:
        outcomes = add_datasets(service, files, options, progress)
    _report(outcomes, as_json)


@app.command()
def refresh(seconds: Seconds = 600, as_json: Json = False) -> None:
    """Measure what is missing or stale again, from the samples that `add` has kept."""
    from samo.app.benchmarking import BenchmarkOptions, refresh_datasets
    from samo.cli import output

    with open_service() as service, output.progress_bar("Benchmarking") as progress:
        outcomes = refresh_datasets(service, BenchmarkOptions(seconds=seconds), progress)
    _report(outcomes, as_json)


def _report(outcomes: "list[Outcome]", as_json: bool) -> None:
    from samo.cli import output, printouts

    output.show(outcomes, as_json, printouts.benchmarked)
    if failed := [outcome for outcome in outcomes if outcome.error]:
        first = failed[0]
        raise InputError(f"{len(failed)} of {len(outcomes)} failed. {first.name}: {first.error}")


@app.command("list")
def list_datasets(
    metric: MetricName = "accuracy",
    limit: Limit = 1000,
    cursor: Cursor = None,
    as_json: Json = False,
) -> None:
    """List the datasets of a metric's task, with the candidate that won on each.

    Example: samo metabase list --metric roc_auc
    """
    from samo.app.service import DatasetQuery
    from samo.cli import output, printouts

    query = DatasetQuery.model_validate({"metric": metric, "limit": limit, "cursor": cursor})
    with open_service() as service:
        output.show(service.list_datasets(query), as_json, printouts.datasets)


@app.command()
def remove(names: Annotated[list[str], Argument(metavar="NAME...")]) -> None:
    """Remove datasets. Existing models are not affected until they are retrained."""
    from samo.cli import output

    with open_service() as service:
        service.remove_datasets(names)
    output.say(f"Removed {', '.join(names)}.")


@app.command()
def export(folder: Folder, as_json: Json = False) -> None:
    """Write the meta-base and the active models to a folder, as CSV and JSON.

    Example: samo metabase export backup/
    """
    from samo.app.transfer import export_folder
    from samo.cli import output, printouts

    with open_service() as service:
        output.show(export_folder(service.database, folder), as_json, printouts.exported)


@app.command("import")
def import_(
    folder: Folder,
    replace: Annotated[
        bool, Option("--replace", help="Overwrite datasets of the same name; activate its models.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Add the datasets and models of an exported folder.

    Example: samo metabase import backup/
    """
    from samo.app.transfer import import_folder
    from samo.cli import output, printouts

    with open_service() as service:
        imported = import_folder(service.database, folder, replace=replace)
    output.show(imported, as_json, printouts.imported)
