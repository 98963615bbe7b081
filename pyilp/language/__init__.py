"""Terms, modes and the refinement operator. Pure Python."""
