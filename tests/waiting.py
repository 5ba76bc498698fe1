import time


def eventually(look, seconds=180):
    """The first true result of `look`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return seen
