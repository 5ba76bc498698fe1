"""Opens what earlier releases pickled, as today's objects. The database has its own revisions."""
