"""Executes a compiled mapping, one partition of the input at a time."""
