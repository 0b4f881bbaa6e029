"""Ways to show a route."""
