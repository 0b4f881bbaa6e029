"""A route as a picture."""
