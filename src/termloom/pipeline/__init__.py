"""The stages that the command, the library and the DAGs share.

A stage is a function that takes a workspace, saves its tables there and returns a typed result.
"""
