"""The nine classifiers, their preprocessing and their shared cross-validation."""
