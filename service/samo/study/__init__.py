"""The SAMO paper's experiments, and ASlib scenarios."""
