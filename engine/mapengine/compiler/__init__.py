"""Plans the execution of a mapping, and generates its Python code."""
