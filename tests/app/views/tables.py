from samo.app.measuring import Source
from samo.app.views.table import read_views
from samo.tables.options import Limits, ReadOptions


def read(path, views, **options):
    return read_views(Source(path, path.name, ReadOptions(target="y", **options), Limits()), views)
