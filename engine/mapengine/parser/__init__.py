"""Parses a mapping's YAML, JMESPath and Jinja into the IR."""
