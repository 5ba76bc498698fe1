"""Times every feature beside its peer, in one run. Use a quiet Linux machine.

uv run --group benchmarks python -m benchmarks.speed CORPUS [--only SECTION ...]
"""

import argparse
from pathlib import Path

from benchmarks.speed import (
    commands,
    doors,
    extraction,
    large_files,
    peers,
    predictions,
    search,
    traffic,
)

SECTIONS = {
    "extraction": extraction.compare,
    "peers": peers.compare,
    "doors": doors.compare,
    "commands": commands.compare,
    "large-files": large_files.compare,
    "predictions": predictions.compare,
    "search": search.compare,
    "clients": traffic.compare_clients,
    "history": traffic.compare_history,
    "corpus": traffic.post_corpus,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    arguments = parser.parse_args()
    for name in arguments.only:
        print(f"\n## {name}\n", flush=True)
        SECTIONS[name](arguments.corpus)


if __name__ == "__main__":
    main()
