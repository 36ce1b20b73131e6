"""Rebuilds the files of a source from the documents that a mapping made of them."""
