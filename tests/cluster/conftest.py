import numpy as np
import pandas as pd
import pytest

from benchmarks.local_cluster import local_cluster


@pytest.fixture(scope="session")
def scheduler():
    pytest.importorskip("distributed")
    with local_cluster(1) as (client, _):
        yield client.scheduler.address


@pytest.fixture(scope="session")
def shop_tables():
    """shop_tables(n) gives customers, their orders in random order, and products that all of them buy."""

    def make(n):
        rng = np.random.default_rng(0)
        buyers, bought = rng.integers(0, n, 4 * n), rng.integers(0, 6, 4 * n)
        status = rng.choice(["kept", "returned"], 4 * n, p=[0.7, 0.3])
        churned = np.isin(np.arange(n), buyers[(status == "returned") & (bought < 3)])
        churned ^= np.arange(n) % 15 == 0
        return {
            "customers": pd.DataFrame(
                {
                    "customer_id": [f"{number:05d}" for number in range(1, n + 1)],
                    "age": rng.integers(18, 80, n),
                    "churned": np.where(churned, "yes", "no"),
                }
            ),
            "orders": pd.DataFrame(
                {
                    "order_id": np.arange(1, 4 * n + 1),
                    # As a spreadsheet leaves them: without their zeros.
                    "customer_id": buyers + 1,
                    "product_id": [f"p{number}" for number in bought],
                    "status": status,
                }
            ),
            "products": pd.DataFrame(
                {"product_id": [f"p{number}" for number in range(6)], "category": ["toys"] * 3 + ["food"] * 3}
            ),
        }

    return make


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    """save(tables) writes a new folder of CSV files, and returns it."""

    def write_folder(tables):
        folder = tmp_path_factory.mktemp("shop")
        for name, frame in tables.items():
            frame.to_csv(folder / f"{name}.csv", index=False)
        return folder

    return write_folder


@pytest.fixture(scope="session")
def shop(shop_tables, save):
    return save(shop_tables(600))
