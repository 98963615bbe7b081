"""The estimators. `methods.py` names them."""
