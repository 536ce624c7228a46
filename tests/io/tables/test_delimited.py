"""Delimited text, as people save and type it."""

import csv
import gzip
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lastseen.errors import InputError
from lastseen.io import read_records
from lastseen.io.sightings.roles import HEADINGS
from lastseen.io.tables import delimited, limits
from lastseen.io.tables import text as text_module
from lastseen.io.tables.table import read_table

CLEAN = "species,year,certain\nDodo,1662,yes\nHuia,1907,no\n"
EXPECTED = [("Dodo", 1662, True, 1), ("Huia", 1907, False, 1)]
PROPERTY_SETTINGS = settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

VARIANTS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " , "),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Sightings, by year; draft\n\n" + CLEAN,
    "title that is a heading": "Year\n" + CLEAN,
    "export details": "Species:,all\nDate:,2024-01-31\nRows:,2\n" + CLEAN,
    "group headings": "What,Date,\n" + CLEAN,
    "headings": CLEAN.replace("species,year,certain", " Scientific_Name ,YEAR (AD),Certain?"),
    "wrapped heading": CLEAN.replace("year", '"Year\nseen"'),
    "blank rows": CLEAN.replace("\nHuia", "\n\n  \n,,\nHuia") + ",,\n\n",
    "spare delimiters": CLEAN.replace("yes", "yes,").replace("no\n", "no,,\n"),
    "quotes after spaces": 'species, year, certain\n"Dodo", "1662", "yes"\n"Huia", "1907", "no"\n',
    "short rows": CLEAN.replace("certain", "certain,notes"),
    "quoted newline": CLEAN.replace("certain", "certain,notes").replace("yes", 'yes,"a,\n\nb"'),
    "inch mark": CLEAN.replace("certain", "certain,size").replace("yes", 'yes,30" tall'),
    "undated first row": CLEAN.replace("Dodo", "Dodo,NA,\nDodo"),
    "repeated header": CLEAN.replace("Huia", "\ufeffSpecies,Year,Certain\nHuia"),
    "total": CLEAN + "Total,3569,\n",
    "subtotal": CLEAN.replace("Huia", "Dodo Total,,1\nHuia"),
    "comment": CLEAN.replace("Huia", "# New Zealand, North Island, mostly, 1907\nHuia"),
    "source": CLEAN + "Source: Fuller, 2001\n",
    "footnotes": CLEAN + "\n* doubtful\nCollected from the literature\n",
    "labelled footnote": CLEAN + "Quelle: Museum\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "R row names": '"species","year","certain"\n"1","Dodo",1662,"yes"\n"2","Huia",1907,"no"\n',
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("block_size", [1, 1 << 20])
def test_variant_equals_clean_file(read_frame, read_rows, monkeypatch, variant, block_size):
    monkeypatch.setattr(text_module, "BLOCK_SIZE", block_size)
    monkeypatch.setattr(delimited, "MAX_HEAD_ROWS", 5)
    assert read_rows(VARIANTS[variant]) == EXPECTED
    assert list(read_frame(VARIANTS[variant])["species"].cat.categories) == ["Dodo", "Huia"]


@pytest.mark.parametrize(
    "note", ["", "x" * 600_000, '"two\nlines"'], ids=["plain", "long line", "quoted newline"]
)
def test_file_large_enough_for_threads_keeps_its_rows_and_lines(write_file, note):
    rows, lines, line = ["year,note"], [], 2
    for year in range(150_000):
        row = f"{year},{note if year == 70_000 or len(note) < 20 else ''}"
        rows += [row, ","] if year % 9999 == 0 else [row]
        lines.append(line)
        line += row.count("\n") + 1 + (year % 9999 == 0)
    table = read_table(
        write_file("\n".join(rows)), key=["year"], select_columns=lambda names: {"year": 0}
    )
    assert table["year"].expand(table["year"].numbers).tolist() == list(range(150_000))
    assert table.lines.tolist() == lines


@pytest.mark.parametrize("suffix", ["", ",x"], ids=["one column", "two columns"])
def test_threads_keep_every_row_wherever_the_block_is_divided(write_file, monkeypatch, suffix):
    years = [1900, None, 1901, 1902, None, None, 1903] * 3
    text = "".join(f"{year}{suffix}\n" if year else "\n" for year in ["year", *years])
    path = write_file(text)
    expected = [(line, year) for line, year in enumerate(years, 2) if year]
    for byte_count in range(1, len(text)):
        monkeypatch.setattr(delimited, "_BYTES_PER_TASK", byte_count)
        table = read_table(path, key=["year"])
        actual = zip(table.lines, table["year"].expand(table["year"].numbers), strict=True)
        assert list(actual) == expected, byte_count


def test_non_data_rows_are_reported(read_report):
    assert "1 row of totals, notes or headings, such as 'Total' (line 4)" in read_report(
        VARIANTS["total"]
    )
    assert "Left out" not in read_report(VARIANTS["blank rows"])
    assert "Left out 1 row with no year (line 4)" in read_report("year,place\n1662,a\n,\n,b\n")


@pytest.mark.parametrize("last", ["c. 1950", "some time in the 1940s", "1950?"])
def test_vague_last_year_is_not_a_footnote(get_error_message, last):
    assert f"line 3: {last!r}" in get_error_message(f"year\n1931\n{last}\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n , \n", "is empty"),
        ("species,year\n", "has a header but no rows"),
        ("1662\n1907\n", "no year column, only '1662'"),
        ("species,when\nDodo,1662\n", "--column year=NAME"),
        ("species,year\nDodo,1662\n\x81".encode("latin-1"), "--encoding NAME"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged or cut short"),
        ("year,score\n1662,0,95\n", "line 2: the row has 3 cells but the header has 2"),
        ("year,at,species,note\n1,a,Dodo,\n2,Lyon, France,Dodo,\n", "line 3: the row has 5 cells"),
        (CLEAN + "Dodo;1680;no\n", "line 4: 'Dodo;1680;no' is one cell"),
        ('year,at\n1662,"Amber\n1674,Mare\n', "line 2: a quote mark"),
        ('year,at\n1638,Amber\n1662,"\n1674,"\n1688,Mare\n', "line 3: a quote mark"),
        ('year,at\n1662,"Amber\n1674,"Mare, north"\n', "line 2: a quote mark"),
    ],
)
def test_malformed_file_raises(get_error_message, content, message):
    assert message in get_error_message(content)


def test_unreadable_path_raises(get_error_message, tmp_path):
    assert "No such file" in get_error_message(tmp_path / "absent.csv")
    assert "cannot read" in get_error_message(tmp_path)
    assert "not a list" in get_error_message([1662])
    assert "has no sheet 'Birds'" in get_error_message(CLEAN, sheet="Birds")


def test_unbalanced_quotes_in_tsv_are_literal(read_rows):
    text = 'year\tplace\tspecies\n1662\t"Amber\tDodo\n1674\tMare"\tDodo\n1688\t"\tDodo\n'
    assert [row[1] for row in read_rows(text)] == [1662, 1674, 1688]


def test_error_line_counts_titles_blanks_and_quoted_newlines(get_error_message):
    text = (
        "Title\n\nyear,note\n" + '1900,"two\nlines"\n\n' * 100 + "1901,a\n" * 200_000 + "1940s,b\n"
    )
    assert f"line {text.count(chr(10))}: '1940s'" in get_error_message(text)


@pytest.mark.parametrize("is_counted_first", [True, False])
def test_row_limit(get_error_message, read_rows, monkeypatch, is_counted_first):
    monkeypatch.setattr(limits, "MAX_ROWS", 300)
    if is_counted_first:
        monkeypatch.setattr(delimited, "MAX_ROWS", 300)
    assert len(read_rows("year\n" + "1900\n" * 300)) == 300
    if is_counted_first:
        monkeypatch.delattr(delimited, "_Splitter")
    assert "more than 300 rows" in get_error_message("year\n" + "1900\n" * 301)


def test_gzip_row_limit_is_checked_before_splitting(get_error_message, monkeypatch):
    for module in (limits, delimited):
        monkeypatch.setattr(module, "MAX_ROWS", 300)
    monkeypatch.delattr(delimited, "_Splitter")
    assert "more than 300 rows" in get_error_message(gzip.compress(b"year\n" + b"1900\n" * 301))


def test_overlong_quoted_cell_raises(get_error_message):
    assert "line 2: a cell has more than" in get_error_message(
        f'year,map\n1662,"{"x" * 200_000}"\n1674\n'
    )


def test_read_table_keeps_line_numbers(write_file):
    path = write_file("Scores\nYear;Expert;Best (%)\n1925;A;0,5\n\n1956;B;x\n")
    table = read_table(path, key=["year"])
    assert list(table.columns) == ["year", "expert", "best"]
    assert table["best"].numbers[0] == 0.5
    with pytest.raises(InputError, match=r"line 5: 'x' in column 'Best \(%\)' is odd"):
        table.reject_values(table["best"], table["best"].match_pattern("x"), "is odd")


@PROPERTY_SETTINGS
@given(
    cells=st.lists(
        st.tuples(st.integers(1000, 2000), st.text('ab ,;\t"\n', max_size=6)), min_size=1
    ),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    index=st.integers(0, 2),
    block_size=st.sampled_from([1, 20, 1 << 20]),
)
def test_csv_writer_round_trip(
    write_file, monkeypatch, cells, delimiter, quoting, index, block_size
):
    monkeypatch.setattr(text_module, "BLOCK_SIZE", block_size)
    monkeypatch.setattr(delimited, "MAX_HEAD_ROWS", 9)
    buffer, lines = io.StringIO(), []
    writer = csv.writer(buffer, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    for year, note in [("year", "note"), *cells]:
        lines.append(buffer.getvalue().count("\n") + 1)
        row = [year, "Dodo"]
        writer.writerow([*row[:index], note, *row[index:]])
    table = read_table(
        write_file(buffer.getvalue()),
        key=["year"],
        select_columns=lambda names: {"y": names.index("year")},
    )
    assert list(table["y"].expand(table["y"].numbers)) == [year for year, _ in cells]
    assert list(table.lines) == lines[1:]


@PROPERTY_SETTINGS
@given(
    header=st.lists(
        st.sampled_from([*HEADINGS, "genus", "basisOfRecord", "evidence"]),
        min_size=1,
        max_size=4,
    ),
    body=st.lists(
        st.sampled_from([*',,,,\n\n\n" ;é\0', "1952", "1952", "0", "1", "NA", "yes", "Total", "-"])
    ),
)
def test_random_text_raises_only_input_error(write_file, header, body):
    try:
        frame = read_records(write_file(",".join(["year", *header]) + "\n" + "".join(body)))
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert frame.notna().all(axis=None)
        assert (frame["count"] >= 1).all()


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "utf-8") for name in ("Néné", "Ōʻū", "طائر", "–£", "渡渡鸟")),
        *((name, "cp1252") for name in ("Néné", "ÅÄÖ", "Bachman’s warbler", "ß")),
        ("渡渡鸟", "utf-16"),
    ],
)
@pytest.mark.parametrize("ascii_row_count", [0, 1, 20])
def test_encoding_is_detected(read_rows, monkeypatch, name, encoding, ascii_row_count):
    monkeypatch.setattr(text_module, "BLOCK_SIZE", 64)
    text = "species,year\n" + "Dodo,1662\n" * ascii_row_count + f"{name},1900\n"
    assert read_rows(text.encode(encoding))[-1][0] == name


def test_encoding_option(read_rows, read_report, get_error_message):
    content = "species,year\nДронт,1662\n".encode("cp1251")
    assert "give --encoding" in read_report(content)
    assert read_rows(content, encoding="cp1251")[0][0] == "Дронт"
    assert "is not all 'utf-8' text" in get_error_message(content, encoding="utf-8")
    for encoding in ("klingon", "zlib", 5):
        assert "must name a text encoding" in get_error_message(content, encoding=encoding)


def test_cell_and_line_limits(get_error_message):
    long_name = "x" * (limits.MAX_CELL_LENGTH + 1)
    message = get_error_message(f"species,year\n{long_name},1662\n")
    assert "in column 'species' has more than 131,072 characters" in message
    content = gzip.compress(b"year,notes\n1662," + b"x" * 2 * limits.MAX_LINE_LENGTH, 1)
    assert "a line of more than 10,000,000 characters" in get_error_message(content)
