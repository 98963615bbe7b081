"""Dataset and Examples, and one reader per format."""
