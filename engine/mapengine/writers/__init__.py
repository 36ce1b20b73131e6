"""Encodes documents, and commits them to an output directory."""
