"""Builds an assignment, proves its checks and releases it."""
