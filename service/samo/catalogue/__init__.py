"""The candidates as data, with their encoders."""
