"""The intermediate representation of a mapping: its sources, rules and expression nodes."""
