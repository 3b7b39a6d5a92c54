"""A second opinion from classical statistics, and advice on what to try next. See docs/pictures.md."""
