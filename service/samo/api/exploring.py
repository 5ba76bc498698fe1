"""The calls that help to look around, and that change nothing."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from samo import bundled
from samo.api.context import Running
from samo.api.forms import MULTIPART, TableForm, each_field_once, off_the_loop
from samo.api.guards import refuse_query
from samo.api.problems import documented
from samo.api.records import UNKNOWN_ID, CsvResponse
from samo.app import exploring
from samo.app.exploring import ModelDetail, Overview, OverviewQuery
from samo.app.glossary import Catalogue, describe_catalogue
from samo.tables.options import ReadOptions
from samo.tables.outline import Preview

router = APIRouter(prefix="/v1")


@router.post(
    "/columns",
    tags=["recommendations"],
    dependencies=[Depends(refuse_query), Depends(each_field_once)],
    responses=documented(
        {
            413: "The table is past a limit",
            422: "The file is not a table",
            503: "The worker died or ran out of time",
        }
    ),
)
async def preview_columns(
    form: Annotated[TableForm, MULTIPART], server: Running, request: Request
) -> Preview:
    """Lists a table's columns, and says which could be the target. Nothing is kept."""
    table = (form.file.file, form.file_name, form.part(ReadOptions))
    return await off_the_loop(request, partial(server.profiler.preview, *table))


@router.get("/example", tags=["recommendations"], response_class=CsvResponse)
def get_example() -> Response:
    """A made-up table of customers to try samo on. Its target is `churned`."""
    return Response(bundled.EXAMPLE.read_bytes(), media_type=CsvResponse.media_type)


@router.get("/catalogue", tags=["meta-base"])
def get_catalogue() -> Catalogue:
    """The candidates and the metrics, with the words to show for them."""
    return describe_catalogue()


@router.get("/meta-base", tags=["meta-base"])
def survey_meta_base(query: Annotated[OverviewQuery, Query()], server: Running) -> Overview:
    """Each candidate's wins, and a map on which similar datasets lie together."""
    return exploring.survey(server.service, query.metric)


@router.get("/models/{id}", tags=["meta-base"], responses=UNKNOWN_ID)
def get_model(id: str, server: Running) -> ModelDetail:
    """One version, with its pool of members and the Pareto front of its search."""
    return exploring.describe_model(server.service, id)
