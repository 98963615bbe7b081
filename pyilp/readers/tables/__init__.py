"""Single and linked tables, read as a knowledge base."""
