from tests.learners.conftest import bongard, task

__all__ = ["bongard", "task"]
