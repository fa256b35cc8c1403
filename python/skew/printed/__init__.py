"""Source that skew prints beside a case's program, for the worker and for reproducers.

graph/print/python_library.h copies only the definitions that a script uses, with the imports that
they need. What stands above a file's first pair of blank lines is never copied, imports apart.
"""
