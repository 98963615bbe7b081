"""Label-free features of relational examples. Prolog lists each relation once, and sparse matrices join them."""
