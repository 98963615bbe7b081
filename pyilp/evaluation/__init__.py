"""Noise, measures, cross-validation and studies."""
