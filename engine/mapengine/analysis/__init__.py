"""The dataflow analysis of the IR, and the queries that it answers."""
