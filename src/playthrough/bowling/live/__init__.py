"""A score sheet kept ball by ball."""
