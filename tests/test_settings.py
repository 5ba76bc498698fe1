import stat

import pytest

from samo.errors import InputError, UnavailableError
from samo.settings import Settings, admin_token, load_settings


def test_the_generated_token_is_private_and_lasts(tmp_path):
    settings = Settings(home=tmp_path / "new")
    token = admin_token(settings)
    assert len(token) >= 40
    assert admin_token(settings) == token
    assert stat.S_IMODE(settings.token_file.stat().st_mode) == 0o600
    assert list(settings.home.iterdir()) == [settings.token_file]


def test_a_configured_token_is_used_and_never_written(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMO_ADMIN_TOKEN", "sesame")
    settings = Settings(home=tmp_path)
    assert admin_token(settings) == "sesame"
    assert "sesame" not in repr(settings)
    assert not settings.token_file.exists()


def test_an_empty_token_never_opens_the_door(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMO_ADMIN_TOKEN", "")
    settings = Settings(home=tmp_path)
    assert admin_token(settings)
    settings.token_file.write_text("\n")
    with pytest.raises(UnavailableError, match="is empty"):
        admin_token(settings)


def test_limits_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("SAMO_LIMITS_MAX_BYTES", "1000")
    monkeypatch.setenv("SAMO_REQUEST_SECONDS", "7")
    assert (load_settings().limits.max_bytes, load_settings().request_seconds) == (1000, 7)


def test_a_bad_setting_is_named_as_it_is_spelt(monkeypatch):
    monkeypatch.setenv("SAMO_WORKERS", "many")
    with pytest.raises(InputError, match=r"SAMO_WORKERS: .*integer"):
        load_settings()
