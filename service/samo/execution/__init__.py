"""Runs functions in other processes, under time limits that really stop them."""
