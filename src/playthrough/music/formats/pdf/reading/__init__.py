"""From ink to staves, bars and signs. Sizes are in staff spaces, which hold for every engraver and font."""
