"""Reads and edits the source of a script. Nothing here runs it."""
