import pytest

from samo.errors import InputError, NotFoundError
from samo.store import keys, schema


@pytest.fixture
def connection(database):
    with database.writing() as connection:
        yield connection


def test_a_key_is_recognised_but_not_stored(connection):
    key = keys.create(connection, "alice")
    assert keys.id_of(connection, key.key.encode()) == key.id
    assert keys.id_of(connection, key.key.encode()[:-1]) is None
    assert key.key not in str(connection.execute(schema.keys.select()).all())


def test_a_name_is_free_again_once_revoked_but_for_another_key(connection):
    old = keys.create(connection, "alice")
    with pytest.raises(InputError, match="already"):
        keys.create(connection, "alice")
    keys.revoke(connection, "alice")
    assert keys.every(connection)[0].revoked_at >= old.created_at
    assert keys.create(connection, "alice").id != old.id
    assert keys.id_of(connection, old.key.encode()) is None


def test_bad_names_are_refused(connection):
    with pytest.raises(InputError, match="letters"):
        keys.create(connection, "two\nlines")
    with pytest.raises(NotFoundError, match="samo keys list"):
        keys.revoke(connection, "nobody\0")
