"""Bounds on what a knowledge base may ask of the engine."""

INFERENCE_LIMIT = 5_000_000
"""Inferences that one test may take on one example, unless the user raises it."""

LOADING_FACTOR = 10
"""A directive or the label rule runs once for the whole data, so it gets this many times the limit."""

MAX_NESTING = 500
"""Levels of brackets in one term. Far deeper terms would overflow the reader's C stack."""
