"""Shows how one output record was computed."""
