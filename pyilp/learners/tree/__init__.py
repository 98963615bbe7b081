"""Tilde: top-down induction of first-order decision trees."""
