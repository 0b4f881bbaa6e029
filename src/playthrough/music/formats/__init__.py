"""The file formats: one adapter each, which reads and spells but decides nothing."""
