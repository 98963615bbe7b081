"""Ordered lists of rules, sampled under a model of label noise."""
