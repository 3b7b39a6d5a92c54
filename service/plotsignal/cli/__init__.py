"""The `plotsignal` command."""
