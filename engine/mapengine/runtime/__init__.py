"""What generated code needs at run time. It imports only the standard library, and runs on Python 3.11."""
