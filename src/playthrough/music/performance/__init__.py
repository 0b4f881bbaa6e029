"""The routes that a performer may take, and the one that a performance took."""
