"""From a caller's bytes to a `Plot`.

    bytes -> Document (documents.py) -> Table (table.py) -> roles (roles.py) -> Plot (plots.py)

polars is imported on first use. Small bodies of plain numbers do not need it, and a thread pool must not cross a fork.
"""
