"""A large sheet is searched for merged cells only if it has some."""

import xlsxwriter


def test_merged_cells_count_in_the_large_sheet_that_has_them(opened, cells):
    def write(path):
        with xlsxwriter.Workbook(path) as book:
            for name in ("plain", "merged"):
                sheet = book.add_worksheet(name)
                sheet.write_row(0, 0, ["score", "site"])
                sheet.write_column(1, 0, [row / 8 for row in range(5000)])
                sheet.write_column(1, 1, ["north"] * 4998 + ["south"])
            sheet.merge_range(4999, 1, 5000, 1, "south")

    assert cells(opened(write, "a.xlsx", sheet="plain"))["site"][-2:] == ["south", None]
    assert cells(opened(write, "a.xlsx", sheet="merged"))["site"][-2:] == ["south", "south"]
