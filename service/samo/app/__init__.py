"""The use cases, which the HTTP API, the command line and the Python API all call."""
