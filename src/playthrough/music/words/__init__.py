"""Printed words, read as a musician reads them."""
