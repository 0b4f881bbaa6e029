"""Write a PDF with its small objects compressed together, as PDF 1.5 allows and pypdf does not.

Otherwise the bookmarks and pages of a result outweigh a short tune.
"""

import struct
import zlib
from io import BytesIO

from pypdf import PdfWriter
from pypdf.generic import PdfObject, StreamObject

_IN_FILE, _IN_STREAM = 1, 2  # kinds of entry in the table of objects
_ENTRY = struct.Struct(">BII")


def packed(writer: PdfWriter) -> bytes:
    writer.write(BytesIO())  # which settles every reference
    objects = {number: each for number, each in enumerate(writer._objects, 1) if each is not None}
    bundle, table = len(writer._objects) + 1, len(writer._objects) + 2
    file = bytearray(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
    entries = dict.fromkeys(range(table + 1), (0, 0, 0))

    def add(number: int, body: bytes) -> None:
        entries[number] = _IN_FILE, len(file), 0
        file.extend(b"%d 0 obj\n%b\nendobj\n" % (number, body))

    index, bodies = list[bytes](), bytearray()
    for number, each in objects.items():
        if isinstance(each, StreamObject):
            add(number, _serialised(each))
        else:
            entries[number] = _IN_STREAM, bundle, len(index)
            index.append(b"%d %d " % (number, len(bodies)))
            bodies += _serialised(each) + b"\n"
    head = b"".join(index)
    add(bundle, _stream(b"/Type/ObjStm/N %d/First %d" % (len(index), len(head)), head + bodies))

    entries[table] = _IN_FILE, (start := len(file)), 0
    roots = {b"/Root": writer.root_object, b"/Info": writer._info}
    trailer = b"".join(b"%b %b" % (key, _reference(each)) for key, each in roots.items() if each is not None)
    rows = b"".join(_ENTRY.pack(*entry) for entry in entries.values())
    add(table, _stream(b"/Type/XRef/W[1 4 4]/Size %d%b" % (len(entries), trailer), rows))
    return bytes(file + b"startxref\n%d\n%%%%EOF\n" % start)


def _serialised(value: PdfObject) -> bytes:
    value.write_to_stream(buffer := BytesIO())
    return buffer.getvalue()


def _reference(value: PdfObject) -> bytes:
    return _serialised(value.indirect_reference or value)


def _stream(keys: bytes, content: bytes) -> bytes:
    data = zlib.compress(content, 9)
    return b"<<%b/Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (keys, len(data), data)
