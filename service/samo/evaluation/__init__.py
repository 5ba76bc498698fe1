"""The one fold runner, the noise of a score, and the race."""
