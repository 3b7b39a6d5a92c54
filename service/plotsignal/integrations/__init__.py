"""plotsignal inside other tools. Each module needs its tool, which is an optional extra."""
