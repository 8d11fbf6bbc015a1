"""The web process: its server, routes, middleware and videos."""
