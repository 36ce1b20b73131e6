"""Renders a mapping for its reviewer, as Markdown or as one HTML page."""
