"""The Prolog side of the engine; these files ship as package data."""
