"""The English back end: renders inlined expressions as phrases and sentences."""
