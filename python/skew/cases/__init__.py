"""Runs the programs that skew prints for its cases, eagerly and compiled."""
