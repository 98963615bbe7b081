"""The label-free cache between the learners and the engine."""
