"""A quick trial of the candidates on a sample of the table."""
