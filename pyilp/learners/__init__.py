"""Growing, pruning, searching and exporting models."""
