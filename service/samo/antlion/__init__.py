"""The multi-objective hybrid ant lion optimizer, as a jMetalPy algorithm."""

import logging

import jmetal

# Importing jMetalPy switches on debug lines for every run.
logging.getLogger(jmetal.__name__).setLevel(logging.WARNING)
