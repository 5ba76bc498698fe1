"""Sets samo beside AutoGluon, FLAML, CatBoost and LightGBM, on one core. See README.md.

Imports wait: threads and clocks are set first, and the peers' environment has no samo.
"""

import argparse
import os
from pathlib import Path

ONE_CORE = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "SAMO_WORKERS")


def draw(arguments: argparse.Namespace) -> None:
    from benchmarks.automl.draw import export

    set_aside = arguments.families == "set-aside"
    print(export(arguments.corpus, arguments.text, arguments.work, set_aside).to_string())


def run(arguments: argparse.Namespace) -> None:
    from benchmarks.automl.clock import run_clocks_on_cpu_time

    run_clocks_on_cpu_time()
    from benchmarks.automl import results, running
    from benchmarks.automl.contenders import CONTENDERS

    if arguments.contender not in CONTENDERS:
        raise SystemExit(f"The contenders are {', '.join(CONTENDERS)}.")
    tables = results.tables_of(arguments.work)
    if unknown := set(arguments.only or ()) - set(tables.index):
        raise SystemExit(f"Not among the tables drawn: {', '.join(sorted(unknown))}.")
    if arguments.contender.startswith("samo"):
        if not arguments.metabase:
            raise SystemExit("samo needs --metabase: a folder without the set-aside families.")
        os.environ["SAMO_METABASE"] = str(arguments.metabase.resolve())
        from benchmarks.automl.draw import check_unseen

        check_unseen(arguments.metabase, set(tables.family))
    names = arguments.only or list(tables.index)
    out = arguments.out or arguments.work / "results"
    running.run(arguments.contender, arguments.work, names, out)


def report(arguments: argparse.Namespace) -> None:
    from benchmarks.automl import results
    from benchmarks.automl.report import print_coverage, print_each, print_summary

    work, out = arguments.work, arguments.out
    tables = results.tables_of(work or results.stored(arguments.regression))
    stored = results.stored(results.is_regression(tables))
    own = filter(None, (work and work / "results", out))
    folders = [stored, stored / results.SECOND_MACHINE, *own]
    found = results.read_on_one_clock(*folders)
    found = {name: own for name, own in found.items() if own.index.isin(tables.index).any()}
    if arguments.against not in found:
        raise SystemExit(f"{arguments.against} has no results on these tables. See --against.")
    print_summary(found, arguments.against, tables)
    if intervals := results.read(*(folder / results.INTERVALS for folder in folders)):
        print_coverage(intervals, tables)
    if arguments.each:
        print_each(found, tables)


def main() -> None:
    os.environ.update(dict.fromkeys(ONE_CORE, "1"))
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("draw", help="choose the tables and write their splits")
    command.set_defaults(command=draw)
    for folder in ("work", "corpus"):
        command.add_argument(folder, type=Path)
    command.add_argument("text", type=Path, nargs="?", help="leave it out for regression")
    command.add_argument("--families", choices=["set-aside", "design"], default="set-aside")

    command = commands.add_parser("run", help="measure a contender on the splits")
    command.set_defaults(command=run)
    command.add_argument("work", type=Path)
    command.add_argument("contender")
    command.add_argument("--metabase", type=Path, help="the rankers that samo uses")
    command.add_argument("--only", nargs="+", metavar="TABLE")
    command.add_argument("--out", type=Path, help="where results go, in place of WORK/results")

    command = commands.add_parser("report", help="print the ratios")
    command.set_defaults(command=report)
    command.add_argument("work", type=Path, nargs="?", help="without it, the stored results")
    command.add_argument("--out", type=Path, help="a further folder of results")
    command.add_argument("--against", default="autogluon", metavar="CONTENDER")
    command.add_argument("--regression", action="store_true", help="its stored results")
    command.add_argument("--each", action="store_true", help="also list every table")

    arguments = parser.parse_args()
    arguments.command(arguments)


if __name__ == "__main__":
    main()
