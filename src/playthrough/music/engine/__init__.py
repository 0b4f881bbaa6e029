"""From a roadmap to the choices that a player has: `chart` links the signs, and `step` walks them."""
