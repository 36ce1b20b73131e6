"""The EvalPort specification's invariants and derived fields, which neither its schemas nor its SDK provide."""
