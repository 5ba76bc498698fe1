"""What samo measures on a table before it ranks: the 150 meta-features and the probe."""
