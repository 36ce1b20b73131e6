"""A decoder for each input format."""
