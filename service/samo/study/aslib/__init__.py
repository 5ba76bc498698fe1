"""The ensemble on a scenario of ASlib, the algorithm selection library."""
