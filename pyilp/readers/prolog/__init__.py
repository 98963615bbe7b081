"""Tasks in Prolog files, in the dialects of ACE, Aleph and Popper, or without declarations."""
