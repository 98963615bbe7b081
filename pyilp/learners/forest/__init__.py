"""Forests of first-order trees."""
