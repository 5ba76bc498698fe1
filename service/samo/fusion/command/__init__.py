"""`samo views`: compares a table's views and fusions, and ranks its rows for a costly view."""
