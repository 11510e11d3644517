"""Workflow steps that build the shipped tables and weights."""
