"""Checks compiled calls in the user's own process, for the API and the pytest plugin."""
