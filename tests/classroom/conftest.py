import io
import zipfile

import pytest

from narrator.classroom import SheetOptions, mark_rows, read_upload
from narrator.models import open_model


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("NARRATOR_HOME", str(tmp_path / "home"))


@pytest.fixture
def read():
    def read(content, filename="class.csv", **options):
        data = content.encode() if isinstance(content, str) else content
        return read_upload(data, filename, SheetOptions(**options))

    return read


@pytest.fixture
def pupils(read):
    """The name, card and ending of each row."""
    return lambda *args, **options: [(r.name, r.card, r.text) for r in read(*args, **options).rows]


@pytest.fixture
def marked(read):
    def marked(*args, **options):
        sheet = read(*args, **options)
        return sheet, list(mark_rows(sheet, open_model("mock")))

    return marked


@pytest.fixture
def workbook():
    def workbook(**pages):
        from openpyxl import Workbook

        book = Workbook()
        book.remove(book.active)
        for title, rows in pages.items():
            page = book.create_sheet(title)
            for row in rows:
                page.append(row)
        data = io.BytesIO()
        book.save(data)
        return data.getvalue()

    return workbook


@pytest.fixture
def word_file():
    def word_file(body):
        namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(
                "word/document.xml", f'<document xmlns="{namespace}"><body>{body}</body></document>'
            )
        return data.getvalue()

    return word_file
