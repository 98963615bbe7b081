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


def write_linked_tables(
    folder, n_rows, noise=0.1, seed=0, *, orders_each=ORDERS_PER_CUSTOMER, columns=0, categories=0, classes=2
):
    """Write `n_rows` rows in all, and return the ids of the customers with flipped labels, as text.

    The other arguments leave the concept as it is. With more orders each, fewer of them are returned. `columns` adds
    idle numbers to both tables, and `categories` an idle product with so many values. With more than two `classes`,
    the label of a customer who has churned names their branch.
    """
    rng = np.random.default_rng(seed)
    n_customers = n_rows // (orders_each + 1)
    n_orders, returned = n_rows - n_customers, 0.15 * ORDERS_PER_CUSTOMER / orders_each
    customers = pd.DataFrame(
        {
            "customer_id": np.arange(1, n_customers + 1),
            "age": rng.integers(18, 80, n_customers),
            "region": rng.choice(["north", "south", "east", "west"], n_customers),
        }
    )
    statuses = {"delivered": 0.9 - returned, "returned": returned, "cancelled": 0.1}
    orders = pd.DataFrame(
        {
            "order_id": np.arange(1, n_orders + 1),
            "customer_id": rng.integers(1, n_customers + 1, n_orders),
            "amount": rng.integers(500, 20_000, n_orders) / 100,
            "status": rng.choice(list(statuses), n_orders, p=list(statuses.values())),
        }
    )
    big_returns = orders[(orders.status == "returned") & (orders.amount >= 120)]
    codes = customers.customer_id.isin(big_returns.customer_id).to_numpy().astype(int)
    flipped = np.sort(rng.choice(n_customers, round(noise * n_customers), replace=False))
    names = np.array(["no", "yes"])
    if classes > 2:
        branches = rng.integers(1, classes, n_customers)
        customers["branch"], codes = [f"b{each}" for each in branches], codes * branches
        names = np.array(["no", *(f"at b{each}" for each in range(1, classes))])
    codes[flipped] = (codes[flipped] + rng.integers(1, classes, len(flipped))) % classes
    for table in (customers, orders):
        for number in range(columns):
            table[f"x{number}"] = rng.integers(0, 10_000, len(table)) / 100
    if categories:
        orders["product"] = [f"p{each}" for each in rng.integers(categories, size=n_orders)]
    customers["churned"] = names[codes]
    Path(folder).mkdir(parents=True, exist_ok=True)
    customers.to_csv(Path(folder, "customers.csv"), index=False)
    orders.to_csv(Path(folder, "orders.csv"), index=False)
    return [str(row + 1) for row in flipped]


if __name__ == "__main__":
    write_linked_tables(sys.argv[1], int(sys.argv[2]))
