"""One table, saved in the ways that people and programs really save it."""

import csv
import gzip
import io
import zipfile
from xml.sax.saxutils import escape

import pandas as pd
import pyreadstat
import xlsxwriter


def rows_of(frame, number=repr):
    cells = [
        [cell if isinstance(cell, str) else "" if pd.isna(cell) else number(cell) for cell in row]
        for row in frame.astype(object).to_numpy().tolist()
    ]
    return [list(frame.columns), *cells]


def as_text(rows, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def text_form(name="table.csv", separator=",", ending="\n", encoding="utf-8", number=repr, change=lambda rows: rows):
    def write(frame, folder):
        content = as_text(change(rows_of(frame, number)), separator, ending).encode(encoding)
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return folder / name

    return write


def padded(rows):
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def with_units(rows):
    return [rows[0], ["ppm" if cell.lstrip("-")[:1].isdigit() else "" for cell in rows[1]], *rows[1:]]


def with_gaps(rows):
    spaced = [[row[0], "", *row[1:]] for row in rows]
    return padded([[], [], *(["", *row] for row in spaced[:5]), [], *(["", *row] for row in spaced[5:]), [], []])


def sloppy(rows):
    def spell(cell, at):
        return [f" {cell}", cell.upper(), f"{cell}  "][at // 7 % 3] if at % 7 == 3 and cell[:1].isalpha() else cell

    return [[f" {name} " for name in rows[0]], *([spell(cell, at) for cell in row] for at, row in enumerate(rows[1:]))]


def european(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def xlsx(frame, folder):
    with xlsxwriter.Workbook(folder / "table.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Field season notes")
        sheet = book.add_worksheet("数据")
        sheet.write(0, 1, "Results")
        for at, row in enumerate(rows_of(frame, float)):
            sheet.write_row(2 + at, 1, row)
    return folder / "table.xlsx"


def ods(frame, folder):
    def cell(value):
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value!r}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows_of(frame, float))
    return write_ods(folder / "table.ods", body)


def write_ods(path, rows_xml):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows_xml}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def xls(frame, folder):
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for at, row in enumerate(rows_of(frame, float)):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    book.save(str(folder / "table.xls"))
    return folder / "table.xls"


def sav(frame, folder):
    pyreadstat.write_sav(frame, folder / "table.sav")
    return folder / "table.sav"


FORMS = {
    "clean": text_form(),
    "utf-8 with a mark": text_form(encoding="utf-8-sig", ending="\r\n"),
    "utf-16 tabs": text_form("table.txt", "\t", "\r\n", "utf-16"),
    "gbk under a chinese name": text_form("样品 表.CSV", encoding="gbk"),
    "old mac line ends": text_form(ending="\r"),
    "gzip": text_form("table.tsv.gz", "\t"),
    "semicolons": text_form(separator=";"),
    "bars": text_form(separator="|"),
    "decimal commas": text_form(separator=";", number=lambda value: repr(value).replace(".", ",")),
    "thousands points": text_form(separator=";", number=european),
    "thousands commas": text_form(number=lambda value: f"{value:,}"),
    "thousands spaces": text_form(separator="\t", number=lambda value: f"{value:,}".replace(",", "\u202f")),
    "percent signs": text_form(number=lambda value: f"{value!r} %"),
    "unicode minus": text_form(number=lambda value: repr(value).replace("-", "−")),
    "titles": text_form(change=lambda rows: [["Survey of 2024, final"], ["Operator:", "Field crew"], [], *rows]),
    "padded titles": text_form(separator=";", change=lambda rows: padded([["Survey"], [], *rows])),
    "units": text_form(change=with_units),
    "starts at B3 with gaps": text_form(change=with_gaps),
    "repeated header": text_form(change=lambda rows: [*rows[:9], rows[0], *rows[9:]]),
    "total and footnote": text_form(change=lambda rows: [*rows, padded([["Total", "1"], rows[0]])[0], [], ["By XRF"]]),
    "stray spaces and case": text_form(change=sloppy),
    "xlsx": xlsx,
    "xls": xls,
    "ods": ods,
    "sav": sav,
}
