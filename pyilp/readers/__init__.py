"""Each format's reader and its cleaned-copy writer. `formats.py` lists them."""
