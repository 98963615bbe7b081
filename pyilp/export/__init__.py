"""Models as Prolog, text and drawings, and the model file."""
