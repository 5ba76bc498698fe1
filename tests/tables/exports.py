"""The ways in which other programs save a table, for the tests of every door."""

import bz2
import gzip
import io
import json
import lzma
import re
import tempfile
import uuid
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import xlwt
from openpyxl import Workbook

CITIES = ["Bern", "Genève", "Zürich"]
WORDS = {
    "cp1250": ["Gdańsk", "Kraków", "Łódź"],
    "cp1251": ["Казань", "Москва", "Омск"],
    "cp1252": ["Genève", "São Paulo", "Zürich"],
    "cp932": ["名古屋", "大阪", "東京"],
    "cp949": ["대구", "부산", "서울"],
    "gb18030": ["上海", "北京", "广州"],
    "utf-16": ["Zürich", "裘\u4edc", "😀"],
}


def survey(rows=60):
    i = np.arange(rows)
    numbers = {"a": np.round(3 * (i % 2) + i % 7 / 10, 1), "b": 7 * i % 11}
    return pd.DataFrame(numbers).assign(
        city=np.resize(CITIES, rows), y=np.resize(["no", "yes"], rows)
    )


def csv(frame, encoding="utf-8", **style):
    return frame.to_csv(index=False, **style).encode(encoding)


def below(frame, *lines):
    """Each line gives its cells by the names of their columns."""
    header = "".join(",".join(line.get(name, "") for name in frame) + "\n" for line in lines)
    return header.encode() + csv(frame, header=False)


def zipped(**files):
    with ZipFile(saved := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def saved_by(write):
    with tempfile.TemporaryDirectory() as folder:
        write(path := str(Path(folder, "table")))
        return Path(path).read_bytes()


def parquet(frame, extra=(), **style):
    table = pa.Table.from_pandas(frame, preserve_index=False)
    for name, cells in dict(extra).items():
        table = table.add_column(1, name, cells)
    return saved_by(lambda path: pq.write_table(table, path, **style))


def arrow_stream(frame):
    views = {"city": pa.array(frame.city.tolist(), pa.string_view())}
    table = pa.table({name: views.get(name, cells) for name, cells in frame.items()})
    with pa.ipc.new_stream(saved := io.BytesIO(), table.schema) as writer:
        writer.write_table(table, 7)
    return saved.getvalue()


def xlsx(frame, change=lambda sheet: None):
    book = Workbook()
    for row in [list(frame), *frame.to_numpy().tolist()]:
        book.active.append(row)
    change(book.active)
    return saved_by(book.save)


def xls(frame):
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for at, row in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    return saved_by(book.save)


def ods(frame, **style):
    frame.to_excel(saved := io.BytesIO(), engine="odf", **{"index": False} | style)
    return saved.getvalue()


def with_value_labels(write):
    def save(frame):
        words = {"city": CITIES, "y": ["no", "yes"]}
        labels = {name: dict(enumerate(words[name], 1)) for name in words if name in frame}
        codes = {name: frame[name].map(words[name].index).astype("int32") + 1 for name in labels}
        labels["b"] = {0: "never", 10: "always"}
        return saved_by(lambda to: write(frame.assign(**codes), to, variable_value_labels=labels))

    return save


def arff(frame, separator=",", ending="", data="@data"):
    kinds = {"city": "{Bern,Genève,Zürich}", "y": "{no,yes}"}
    header = "".join(f"@attribute {name} {kinds.get(name, 'real')} % known\n" for name in frame)
    rows = frame.to_csv(index=False, header=False, sep=separator).replace("\n", f"{ending}\n")
    return f"@relation r\n{header}{data}\n{rows}".encode()


def with_hidden_sheet(sheet):
    hidden = sheet.parent.create_sheet("Old", 0)
    hidden.sheet_state = "hidden"
    for row in [["a", "b", "city", "y"], *survey(90).to_numpy().tolist()]:
        hidden.append(row)


def with_line(frame, at, *cells):
    lines = csv(frame).splitlines(keepends=True)
    lines.insert(at, ",".join(cells[: frame.shape[1]]).encode() + b"\n")
    return b"".join(lines)


NAMES = {name: name for name in ("a", "b", "city", "y")}
QUESTIONS = {"a": "1. How much?", "b": "How often?", "city": "city", "y": "y"}
IMPORT_IDS = {name: f'"{{""ImportId"":""QID{at}""}}"' for at, name in enumerate(NAMES)}
TYPES = {"a": "continuous", "b": "continuous", "city": "discrete", "y": "discrete"}
NOTE = ("See the", "notes in", "sheet 2", "of this file")

EXPORTS = {
    "qualtrics": lambda f: below(f, NAMES, QUESTIONS, IMPORT_IDS),
    "surveymonkey": lambda f: below(
        f,
        {"a": "Rank these", "city": "city", "y": "y"},
        {"a": "a", "b": "b", "city": "Response", "y": "Response"},
    ),
    "types and roles": lambda f: below(f, NAMES, TYPES, {"y": "class"} if "y" in f else TYPES),
    "types above": lambda f: below(f, TYPES, NAMES),
    "last note": lambda f: with_line(f, len(f) + 1, *NOTE),
    "note among rows": lambda f: with_line(f, 30, *NOTE),
    "title among rows": lambda f: with_line(f, 30, "Second wave"),
    "short note": lambda f: with_line(f, 30, "Collected by phone", " not on paper"),
    "zip": lambda f: zipped(**{"../t.csv": csv(f), "README.txt": "Hi", "__MACOSX/._t.csv": "x"}),
    "zipped parquet": lambda f: zipped(table=parquet(f)),
    "zipped xlsx": lambda f: zipped(**{"t.xlsx": xlsx(f), "t.pdf": "%PDF"}),
    "bz2": lambda f: bz2.compress(csv(f)),
    "xz": lambda f: lzma.compress(csv(f)),
    "zstd": lambda f: pa.compress(csv(f), "zstd", asbytes=True),
    "json lines": lambda f: gzip.compress(f.to_json(orient="records", lines=True).encode()),
    "json": lambda f: f.to_json(orient="records", indent=2).encode(),
    "json in a wrapper": lambda f: json.dumps({"n": len(f), "rows": f.to_dict("records")}).encode(),
    "feather": lambda f: saved_by(f.to_feather),
    "arrow stream": arrow_stream,
    "xls": xls,
    "ods": ods,
    "hidden sheet": lambda f: xlsx(f, with_hidden_sheet),
    "far space": lambda f: xlsx(f, lambda sheet: sheet.cell(1_048_576, 40, " ")),
    "spss": with_value_labels(pyreadstat.write_sav),
    "stata": with_value_labels(pyreadstat.write_dta),
    "sas": lambda f: saved_by(lambda path: pyreadstat.write_sas7bdat(f, path, is_64bit=False)),
    "sas transport": lambda f: saved_by(lambda path: pyreadstat.write_xport(f, path)),
    "arff comments": lambda f: arff(f, ending=" % checked"),
    "arff tabs": lambda f: arff(f, "\t"),
    "arff weights": lambda f: arff(f, ending=",{2}"),
    "arff @DATA,": lambda f: arff(f, data="@DATA,"),
    "named index": lambda f: f.set_axis(pd.Index(f.index**2 % 7, name="key")).to_parquet(),
    "uuid": lambda f: parquet(
        f, {"key": pa.array([uuid.UUID(int=2**127 + n).bytes for n in f.index], pa.uuid())}
    ),
    "lists and records": lambda f: parquet(
        f, {"list": pa.array([[1.5] * 9] * len(f)), "record": pa.array([{"p": 1, "q": 2}] * len(f))}
    ),
    "delta strings": lambda f: parquet(
        f, use_dictionary=False, column_encoding={"city": "DELTA_BYTE_ARRAY"}
    ),
}


def libsvm(frame):
    """Of the numbers only, leaving out zeros."""
    labels = (frame.y == "yes").astype(int) if "y" in frame else [""] * len(frame)
    lines = (f"{y} 1:{a} 2:{b}\n" for y, a, b in zip(labels, frame.a, frame.b, strict=True))
    return re.sub(r" \d:0(\.0)?(?=\s)", "", "".join(lines)).encode()
