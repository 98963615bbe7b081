"""A study's page, with its findings, tables and plots."""
