"""Compares a table's views and their fusions, and ranks its rows for a costly view."""
