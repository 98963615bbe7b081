"""Generated customers with orders, as a folder of CSV files, for measuring how linked tables scale.

`python -m benchmarks.linked_tables FOLDER N_ROWS` writes one. A customer has churned who returned an order
of 120 or more; a share of the labels is then flipped.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = "customers.churned"
ORDERS_PER_CUSTOMER = 9


def write_linked_tables(folder, n_rows, noise=0.1, seed=0):
    """Write `n_rows` rows in all, and return the ids of the customers with flipped labels, as text."""
    rng = np.random.default_rng(seed)
    n_customers = n_rows // (ORDERS_PER_CUSTOMER + 1)
    n_orders = n_rows - n_customers
    customers = pd.DataFrame(
        {
            "customer_id": np.arange(1, n_customers + 1),
            "age": rng.integers(18, 80, n_customers),
            "region": rng.choice(["north", "south", "east", "west"], n_customers),
        }
    )
    orders = pd.DataFrame(
        {
            "order_id": np.arange(1, n_orders + 1),
            "customer_id": rng.integers(1, n_customers + 1, n_orders),
            "amount": rng.integers(500, 20_000, n_orders) / 100,
            "status": rng.choice(["delivered", "returned", "cancelled"], n_orders, p=[0.75, 0.15, 0.1]),
        }
    )
    big_returns = orders[(orders.status == "returned") & (orders.amount >= 120)]
    churned = customers.customer_id.isin(big_returns.customer_id).to_numpy(copy=True)
    flipped = np.sort(rng.choice(n_customers, round(noise * n_customers), replace=False))
    churned[flipped] ^= True
    customers["churned"] = np.where(churned, "yes", "no")
    Path(folder).mkdir(parents=True, exist_ok=True)
    customers.to_csv(Path(folder, "customers.csv"), index=False)
    orders.to_csv(Path(folder, "orders.csv"), index=False)
    return [str(row + 1) for row in flipped]


if __name__ == "__main__":
    write_linked_tables(sys.argv[1], int(sys.argv[2]))
