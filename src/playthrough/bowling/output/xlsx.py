"""Tables as a workbook."""

import io
from collections.abc import Sequence

from playthrough.bowling.output.grid import Figure, Grid


def workbook(title: str, grids: Sequence[Grid], notes: Sequence[str] = ()) -> bytes:
    """A sheet for each table. Text is always written as text, never as a formula or a link."""
    import xlsxwriter

    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        bold, heading = book.add_format({"bold": True}), book.add_format({"bold": True, "font_size": 14})
        rounded = {True: book.add_format({"num_format": "0%"}), False: book.add_format({"num_format": "0.0"})}
        header = {side: book.add_format({"bold": True, "bottom": 1, "align": side}) for side in ("left", "right")}

        def write_text(row: int, column: int, text: str, style: object = None) -> None:
            if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup
                sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
            else:
                sheet.write_string(row, column, text, style)

        for grid in [*grids, *([Grid("Notes", ["Note"], [[note] for note in notes])] if notes else [])]:
            sheet, left = book.add_worksheet(grid.title), grid.text_columns
            write_text(0, 0, title, heading)
            for column, name in enumerate(grid.headers):
                write_text(2, column, name, header["left" if column in left else "right"])
                sheet.set_column(column, column, 3 + max([len(name), *(len(str(row[column])) for row in grid.rows)]))
            for index, row in enumerate(grid.rows):
                style = bold if index in grid.strong else None
                for column, cell in enumerate(row):
                    if isinstance(cell, Figure):
                        sheet.write_number(index + 3, column, cell.value, rounded[cell.percent])
                    elif isinstance(cell, str):
                        write_text(index + 3, column, cell, style)
                    elif cell is not None:
                        sheet.write_number(index + 3, column, cell, style)
            sheet.freeze_panes(3, 0)
            sheet.fit_to_pages(1, 0)
    return stream.getvalue()
