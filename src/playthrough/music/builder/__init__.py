"""From the signs that an adapter finds to a roadmap."""
