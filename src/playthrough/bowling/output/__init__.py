"""Games, statistics and seasons as people see them."""
