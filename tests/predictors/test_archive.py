import io
import json
import os
import zipfile

import numpy as np
import pytest
import skops.io
from sklearn.dummy import DummyClassifier
from sklearn.preprocessing import FunctionTransformer

import samo
from samo.catalogue.candidate import Spec
from samo.catalogue.registry import CATALOGUE
from samo.errors import InputError
from samo.predictors import archive
from samo.predictors.planning import Layout
from tests.predictors.fits import fitted, make_frame, read

FRAME = make_frame(40)
ONE_FOLD = Layout(5, 1, effort=0.1)


class Mine(DummyClassifier):
    pass


@pytest.fixture(scope="module")
def predictor():
    return fitted(FRAME, ["lda"])


@pytest.fixture
def saved(predictor, tmp_path):
    predictor.save(path := tmp_path / "model.samo")
    return path


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as file:
        parts = {part: file.read(part) for part in file.namelist()}
    with zipfile.ZipFile(path, "w") as file:
        for part, content in (parts | {name: change(parts[name])}).items():
            file.writestr(part, content)


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_candidate_comes_back_as_it_was_saved(name, tmp_path, monkeypatch):
    monkeypatch.setattr("samo.predictors.planning.lay_out", lambda *_, **__: ONE_FOLD)
    predictor = fitted(FRAME, [name])
    predictor.save(tmp_path / "model.samo")
    loaded = samo.load(tmp_path / "model.samo")
    np.testing.assert_array_equal(loaded.predict_proba(FRAME), predictor.predict_proba(FRAME))
    assert (loaded.report, loaded.warnings) == (predictor.report, ())


def test_a_model_of_free_text_alone_is_reported_on_and_comes_back(tmp_path):
    frame = make_frame(80)
    notes = [f"call {at} ended with a {left}" for at, left in enumerate(frame.left)]
    frame = frame[["left"]].assign(note=notes)
    predictor = fitted(
        frame, ["text_linear", "lightgbm"], brief={"table": read(frame, text="note")}
    )
    predictor.save(tmp_path / "model.samo")
    loaded = samo.load(tmp_path / "model.samo")
    assert loaded.report.importances == {"note": 1}
    assert loaded.predict([{"note": "it ended with a yes"}]).tolist() == ["yes"]


def test_damage_anywhere_is_refused_or_harmless(predictor, saved):
    whole = saved.read_bytes()
    places = np.linspace(0, len(whole) - 1, 12).astype(int)
    flipped = [whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :] for at in places]
    refusals = []
    for content in (b"", b"a,b\n1,2\n", whole[: len(whole) // 2], *flipped):
        saved.write_bytes(content)
        try:
            assert (samo.load(saved).predict_proba(FRAME) == predictor.predict_proba(FRAME)).all()
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 12
    assert all("damaged" in refusal for refusal in refusals)


def test_a_newer_format_asks_for_an_upgrade(saved):
    rewrite(saved, "samo.json", lambda text: json.dumps(json.loads(text) | {"format": 99}))
    with pytest.raises(InputError, match="Upgrade samo"):
        samo.load(saved)


def test_a_library_that_predicts_differently_is_noticed(saved, monkeypatch):
    kind = type(CATALOGUE["lda"].estimator())
    monkeypatch.setattr(kind, "predict_proba", lambda _, X: np.full((len(X), 2), 0.5))
    with pytest.warns(UserWarning, match="differ by up to"):
        samo.load(saved)


def test_a_users_estimator_needs_their_trust(tmp_path):
    fitted(FRAME, [("mine", Mine())]).save(path := tmp_path / "mine.samo")
    with pytest.raises(InputError, match=r"not samo's own.*Mine"):
        samo.load(path)
    assert samo.load(path, trusted=[Mine]).report.blend == {"mine": 1}


@pytest.mark.parametrize("payload", [FunctionTransformer(os.getcwd), Spec("os.getcwd")])
def test_a_file_that_names_a_function_is_refused(saved, payload):
    rewrite(saved, "models.skops", lambda _: skops.io.dumps(payload))
    with pytest.raises(archive.UntrustedError):
        samo.load(saved)


def test_what_the_catalogue_only_imports_is_not_trusted(saved):
    def renamed(_):
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(skops.io.dumps(os.getcwd))) as source:
            schema = json.loads(source.read("schema.json"))
        schema |= {"__module__": "samo.catalogue.own", "__class__": "partial"}
        with zipfile.ZipFile(packed, "w") as file:
            file.writestr("schema.json", json.dumps(schema))
        return packed.getvalue()

    rewrite(saved, "models.skops", renamed)
    with pytest.raises(archive.UntrustedError):
        samo.load(saved)


def test_a_save_that_fails_leaves_the_earlier_file_and_no_draft(predictor, saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(skops.io, "dumps", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        predictor.save(saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])
