"""Generates a draft mapping to EvalPort from sample files, for `mapengine init`."""
