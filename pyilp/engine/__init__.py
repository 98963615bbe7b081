"""The only code that talks to SWI-Prolog."""
