"""Detects schema drift between an input and a mapping's baseline, and fixes the mapping."""
