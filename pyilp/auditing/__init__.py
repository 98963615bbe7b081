"""Finding mislabeled examples."""
