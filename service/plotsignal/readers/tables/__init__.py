"""Tables of every format, behind one class, `Table`."""
