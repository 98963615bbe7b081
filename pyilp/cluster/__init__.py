"""Audits and predictions on a Dask cluster, for linked tables that no one process can hold."""
