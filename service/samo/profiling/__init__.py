"""What a ranker knows of a table: its canonical sample, 150 meta-features and the probe."""
