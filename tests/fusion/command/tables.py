from samo.fusion.command.table import read_views
from samo.tables.options import Limits, ReadOptions


def read(path, views, **options):
    return read_views(path, views, ReadOptions(target="y", **options), Limits(), path.name)
