"""Sets samo beside AutoGluon, FLAML, CatBoost and LightGBM, on one core. See README.md."""

import argparse
import os
from pathlib import Path

STORED = Path(__file__).parent / "results"
ONE_CORE = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "SAMO_WORKERS")


def draw(arguments: argparse.Namespace) -> None:
    from benchmarks.automl.draw import export

    set_aside = arguments.families == "set-aside"
    print(export(arguments.corpus, arguments.text, arguments.work, set_aside).to_string())


def run(arguments: argparse.Namespace) -> None:
    import pandas as pd

    from benchmarks.automl import clock, running

    clock.run_clocks_on_cpu_time()
    tables = pd.read_csv(arguments.work / "tables.csv")
    for contender in arguments.contenders:
        running.run(contender, arguments.work, list(tables.table), arguments.work / "results", None)


def main() -> None:
    os.environ.update(dict.fromkeys(ONE_CORE, "1"))
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    drawing = commands.add_parser("draw", help="choose the tables and write their splits")
    drawing.set_defaults(command=draw)
    for name in ("work", "corpus", "text"):
        drawing.add_argument(name, type=Path)
    drawing.add_argument("--families", choices=["set-aside", "design"], default="set-aside")
    running = commands.add_parser("run", help="measure contenders on the splits")
    running.set_defaults(command=run)
    running.add_argument("work", type=Path)
    running.add_argument("contenders", nargs="+")
    arguments = parser.parse_args()
    arguments.command(arguments)


if __name__ == "__main__":
    main()
