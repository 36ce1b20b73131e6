"""Finds input files, assigns each to a source, and decodes its records."""
