"""What is to be predicted: the target, its folds and its metrics."""
