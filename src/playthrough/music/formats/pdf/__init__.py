"""PDF: a roadmap read from drawn pages, and those pages in playing order."""
