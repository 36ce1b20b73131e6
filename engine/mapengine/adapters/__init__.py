"""Generates a standalone adapter package from a mapping."""
