"""The route that a performance took."""
