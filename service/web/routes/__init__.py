"""One module for each group of routes. Each has a `routes`, which `service.web.app` lists."""
