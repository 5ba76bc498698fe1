"""Selective ensembles that rank any set of algorithms from a matrix of features."""
