"""The Python door. It runs in the caller's process, and needs no database."""
