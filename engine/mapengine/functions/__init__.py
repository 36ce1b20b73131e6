"""The functions of expressions. Each has one registry entry, with its signature, implementation, dataflow and phrase.

Implementations that need only the standard library are in `runtime`. The others are in this package.
"""
