"""Exports of bibliographic databases: one record an entry."""
