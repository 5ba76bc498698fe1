"""Where the plot and the ranked rows go. No file is replaced unless the user named it."""

import csv
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from samo.errors import InputError
from samo.fusion.command.report import RankedRow
from samo.spreadsheet import inert

PLOT_SUFFIXES = (".png", ".svg", ".pdf")

_LONGEST_STEM = 50


@dataclass(frozen=True)
class Outputs:
    """Without a `plot`, the picture gets a new name in the current folder, after `name`."""

    table: Path
    name: str
    plot: Path | None
    rows: Path | None
    plotting: bool = True

    def check(self) -> None:
        """Fails now as writing would later, and leaves every file as it was."""
        if self.plot and not self.plotting:
            raise InputError("Give --plot or --no-plot, not both.")
        if self.plotting:
            self._check(self.plot or self._new_plot(), "--plot", PLOT_SUFFIXES)
        if self.rows:
            self._check(self.rows, "--rows", (".csv",))

    @property
    def plot_format(self) -> str:
        return self.plot.suffix[1:].lower() if self.plot else "png"

    def write_plot(self, picture: bytes) -> Path:
        path = self.plot or self._new_plot()
        with path.open("wb" if self.plot else "xb") as file:
            file.write(picture)
        return path

    def _new_plot(self) -> Path:
        stem = self.name[:_LONGEST_STEM]
        paths = (Path(f"{stem}-views{f'-{n}' if n > 1 else ''}.png") for n in count(1))
        return next(path for path in paths if not os.path.lexists(path))

    def _check(self, path: Path, option: str, suffixes: Sequence[str]) -> None:
        if path.exists() and self.table.exists() and path.samefile(self.table):
            raise InputError(f"{option} would overwrite the table itself. Name another file.")
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{option} takes a file that ends in {' or '.join(suffixes)}.")
        existed = os.path.lexists(path)
        try:
            path.open("ab").close()
        except OSError as error:
            raise InputError(
                f"{path} cannot be written: {error.strerror}. Name another file with {option}."
            ) from error
        if not existed:
            path.unlink()


def write_rows(path: Path, rows: Iterable[RankedRow]) -> None:
    # Without the byte order mark, Excel would not take the names for UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(RankedRow.model_fields)
        writer.writerows([inert(value) for _, value in row] for row in rows)
