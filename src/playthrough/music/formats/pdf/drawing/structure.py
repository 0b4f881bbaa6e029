"""A PDF as pypdf sees it: dictionaries and streams."""

import logging
from io import BytesIO

from pypdf import PdfReader

# pypdf logs each small fault that it mends. With no handler at all, Python would print them.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_structure(data: bytes) -> PdfReader:
    return PdfReader(BytesIO(data))
