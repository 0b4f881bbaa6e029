"""New PDFs made of the source's own pages."""
