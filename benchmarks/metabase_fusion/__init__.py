"""The fusion methods on the shipped meta-base, with its groups of features as views."""
