"""Runs a user's script, and stops it at each call of a compiled function."""
