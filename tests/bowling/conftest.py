import pytest
import xlsxwriter


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="games.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write_file


@pytest.fixture
def write_workbook(tmp_path):
    def write_sheets(sheets, name="games.xlsx"):
        with xlsxwriter.Workbook(tmp_path / name, {"default_date_format": "d-mmm"}) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / name

    return write_sheets
