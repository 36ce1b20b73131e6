"""Small utilities that wrap a library, and that several stages of the pipeline share."""
