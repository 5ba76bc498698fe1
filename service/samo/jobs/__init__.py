"""Durable jobs: a table of work that is claimed under a lease, and a thread that runs it."""
