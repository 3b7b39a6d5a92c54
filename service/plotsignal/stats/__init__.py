"""Statistics over plain arrays, from which the nulls are built."""
