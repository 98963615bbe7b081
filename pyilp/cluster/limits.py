"""The bounds on a partition's rows. The command line reads them without loading the rest."""

PARTITION_ROWS = 300_000
FEWEST_ROWS = 100
