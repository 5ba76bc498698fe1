"""What rankers learn from: scores by name, snapshots and the folder format."""
