"""One module for each group of routes. Each has a `routes`, which `plotsignal.web.app` lists."""
