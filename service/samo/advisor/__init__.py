"""The ensemble applied to the nine candidates: snapshots, models, advice. Needs no database."""
