"""A score as pages for the music stand."""
