"""From a caller's bytes to a `Plot`.

    bytes -> Document (documents.py) -> Table (table.py) -> roles (roles.py) -> Plot (plots.py)

polars and pyarrow are imported on first use. Small JSON bodies need neither, and a thread pool must not cross a fork.
"""
