"""All the routes that a performer may take."""
