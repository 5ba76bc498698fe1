"""Multi-view fusion methods, as scikit-learn estimators."""
