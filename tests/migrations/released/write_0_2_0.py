"""Writes 0.2.0.zip: pickled models of every kind, and what each of them answered.

Run it with the `samo` of commit 68a7cd0, from the root of this checkout:

    PYTHONPATH=THAT_CHECKOUT/service python -m tests.migrations.released.write_0_2_0 0.2.0.zip
"""

import json
import pickle
import runpy
import shutil
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import pandas as pd

from samo import SamoClassifier, fusion
from tests.migrations import tables

CLASSIFIERS = {
    "lr": (tables.messy, ("stay", "leave"), {}),
    "svm": (tables.messy, (2, 10, 33), {"metric": "arr1"}),
    "cnn": (tables.messy, (False, True), {}),
    "knn": (tables.plain, (0, 1), {}),
    "nb": (tables.numbered, (1.0, 2.0), {}),
    "lda": (tables.coded, ("a", "b"), {"categorical": ["many", "single"]}),
    "svm-binary": (tables.plain, (0, 1), {}),
    "rf": (tables.plain, (0, 1), {}),
    "id3": (tables.plain, (0, 1), {}),
    "mlp": (tables.plain, (0, 1), {}),
}
FUSION = {
    "MGFClassifier": "predict_proba",
    "EmbraceClassifier": "predict_proba",
    "CoAdMuClassifier": "predict_proba",
    "ViewBenefit": "benefit",
    "MFMDLEmbedding": "transform",
}


def write_classifiers(folder):
    for name, (table, classes, options) in CLASSIFIERS.items():
        model = SamoClassifier(candidates=[name.partition("-")[0]], probe=False, **options)
        model.fit(table(), tables.labels(*classes))
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(model))
        answers = {
            "predict": model.predict(table(new=True)).tolist(),
            "predict_proba": model.predict_proba(table(new=True)).round(6).tolist(),
            "recommendation": model.recommendation_.model_dump(mode="json"),
        }
        yield name, answers
        if name == "lr":
            joblib.dump(model, folder / "lr.joblib")
    (folder / "unfitted.pickle").write_bytes(pickle.dumps(SamoClassifier("f1", exclude=["id"])))


def write_pipelines(folder):
    script, options = (import_module(f"samo.candidates.{name}") for name in ("script", "options"))
    data, code = folder / "table.csv", folder / "script.py"
    frame = tables.messy()[["size", "colour", "joined"]]
    frame.assign(target=tables.labels("stay", "leave")).to_csv(data, index=False)
    for name in "lr", "cnn":
        code.write_text(script.write_script(name, "accuracy", options.SplitOptions()))
        sys.argv[1:] = str(data), str(saved := folder / f"{name}-pipeline.joblib")
        runpy.run_path(str(code), run_name="__main__")
        yield saved.stem, joblib.load(saved).predict_proba(pd.read_csv(data)).round(6).tolist()
    code.unlink()


def write_fusion(folder):
    for name, method in FUSION.items():
        model = getattr(fusion, name)(views=[[0, 1], [2, 3]], width=4, max_epochs=1)
        model.fit(tables.plain(), tables.labels(0, 1))
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(model))
        yield name, getattr(model, method)(tables.plain(new=True)[:5]).tolist()


if __name__ == "__main__":
    archive = sys.argv[1].removesuffix(".zip")
    with TemporaryDirectory() as scratch:
        home, answered = Path(scratch), {}
        for write in write_fusion, write_classifiers, write_pipelines:
            answered.update(write(home))
        (home / "answered.json").write_text(json.dumps(answered))
        shutil.make_archive(archive, "zip", home)
