"""What samo keeps: the database, and the meta-base as a folder of plain files."""
