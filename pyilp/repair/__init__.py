"""Reviewers' decisions, and cleaned copies of the input."""
