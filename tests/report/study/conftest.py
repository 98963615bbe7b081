from tests.evaluation.conftest import bongard, bongard_file

__all__ = ["bongard", "bongard_file"]
