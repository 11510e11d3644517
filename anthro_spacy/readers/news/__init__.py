"""Exports of news databases: one record an article."""
