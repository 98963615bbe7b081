"""Modes, bias and the refinement operator. Pure Python."""
