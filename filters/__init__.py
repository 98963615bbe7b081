"""Noise filters for any scikit-learn classifier."""
