"""How each target gets from a program to a compiled function. They are printed, as `printed` is.

The adapter of target NAME is the callable NAME(program, **settings) in NAME.py, and returns the
compiled function. The settings are those of `backend.compile_program`.
"""
