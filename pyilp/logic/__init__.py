"""Prolog terms: parsing, writing and taking goals apart. Pure Python."""
