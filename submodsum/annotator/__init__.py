"""The annotation tool: a local server, and the page that it serves."""
