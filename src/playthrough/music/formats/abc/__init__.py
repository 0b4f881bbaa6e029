"""The ABC adapter."""
