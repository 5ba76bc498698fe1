"""`samo views`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from samo.cli.options import File, Given, with_reading

app = typer.Typer()


@app.command()
@with_reading
def views(
    file: File,
    reading: Given,
    view: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=COLUMNS",
            help="A group of columns: names, numbers from 1, ranges (1-11, first:last) and "
            "patterns (lab_*), with commas between them. Give at least two.",
        ),
    ] = None,
    costly: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The view to rank rows for. By default the one most often empty, or the last.",
        ),
    ] = None,
    method: Annotated[
        list[str] | None,
        Option(
            metavar="A,B|all",
            help="Fusions to compare with the single views and the random forest. By default "
            "mgf, embrace, coadmu, soft_vote and concat.",
        ),
    ] = None,
    folds: Annotated[int, Option(metavar="N", min=2, max=20, help="Stratified folds.")] = 5,
    seed: Annotated[
        int, Option(metavar="N", min=0, max=2**32 - 1, help="Seeds the folds and the models.")
    ] = 0,
    top: Annotated[int, Option(metavar="N", min=0, max=10**6, help="Ranked rows to show.")] = 10,
    rows: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Write all the ranked rows here.")
    ] = None,
    plot: Annotated[
        Path | None,
        Option(metavar="PATH", help="A .png, .svg or .pdf. By default a new TABLE-views.png."),
    ] = None,
    no_plot: Annotated[bool, Option("--no-plot", help="Draw nothing.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Compare groups of columns and their fusions, and rank rows for a costly group.

    Example: samo views pumps.csv --target fault --view log=2-5 --view 'oil=oil_*'
    """
    from samo.app.dataset_files import dataset_name, name_of
    from samo.execution.pool import use_one_thread
    from samo.fusion.command.definitions import split_definitions
    from samo.fusion.command.files import Outputs, write_rows
    from samo.settings import load_settings
    from samo.tables.options import ReadOptions

    definitions, settings = split_definitions(view or ()), load_settings()
    outputs = Outputs(file, dataset_name(name_of(file)), plot, rows, plotting=not no_plot)
    outputs.check()
    use_one_thread()

    from samo.fusion.command.table import read_views

    table = read_views(file, definitions, ReadOptions(**reading), settings.limits, name_of(file))

    # Only now, so that a slip in a view is reported without a wait for scikit-learn.
    from samo.app.workers import background_pool
    from samo.cli import output, views_printout
    from samo.fusion.command.comparing import Request, compare_views

    request = Request(method or (), costly, folds, seed, top)
    with output.progress_bar("Comparing") as progress, background_pool(settings) as pool:
        report, ranking = compare_views(table, request, pool, progress)
    if rows:
        write_rows(rows, ranking.rows())
    if outputs.plotting:
        from samo.fusion.command.plot import picture

        path = outputs.write_plot(picture(report, outputs.plot_format))
        report = report.model_copy(update={"plot": typer.format_filename(path)})
    output.show(report, as_json, lambda _: views_printout.show(report, named=costly is not None))
