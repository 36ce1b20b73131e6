"""Generates Python source from the IR."""
