"""What a page draws, as PDFium sees it: lines, shapes and characters, with no musical meaning yet."""
