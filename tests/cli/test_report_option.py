"""``--report`` on the three commands: its content, and the command that repeats it."""

import hashlib
import html
import os
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from lastseen import __version__
from lastseen.assessment.iucn.methods import IUCN_METHODS
from lastseen.assessment.methods import METHODS
from lastseen.cli.main import main
from lastseen.presentation.report.provenance import InputFile, describe_input_file
from reference.iucn_workbook import write_workbook

SIGHTINGS = "species,Jahr,rating\n" + "".join(
    f"{name},{year},{rating}\n"
    for name, years in {"it's lost": range(1900, 1920), "common": range(1900, 2000, 7)}.items()
    for year, rating in zip(years, "AAB" * 9, strict=False)
)
SIGHTING_OPTIONS = [
    *(
        "--column",
        "year=Jahr",
        "--value",
        "rating",
        "A",
        "certain",
        "--value",
        "rating",
        "B",
        "0.3",
    ),
    *("--effort", "effort.csv", "--method", "solow", "--count-repeats", "--prior", "0.25"),
]
ARGUMENTS = {
    "assess": ["assess", "my birds.csv", "--species", "it's lost", *SIGHTING_OPTIONS],
    "hindcast": ["hindcast", "my birds.csv", "--cutoff", "1950", "1970", *SIGHTING_OPTIONS],
    "iucn": ["iucn", "--passive-eps", "0:0.1:0.3", "--end", "1990", "--", "-grebe.xlsx"],
}
CITATIONS = {
    "assess": [METHODS[name].citation for name in ("solow", "state-space")],
    "hindcast": [METHODS["solow"].citation],
    "iucn": [method.citation for method in IUCN_METHODS.values()],
}


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my birds.csv").write_text(SIGHTINGS + "it's lost,,A\n", encoding="utf-8")
    effort = "".join(f"{year},{1 + year % 3}\n" for year in range(1900, 2100))
    Path("effort.csv").write_text("year,effort\n" + effort, encoding="utf-8")
    write_workbook("-grebe.xlsx")


def run_command(name, *arguments):
    return CliRunner().invoke(main, [name, *arguments], catch_exceptions=False)


def get_element_text(page, tag, identifier):
    (content,) = re.findall(rf'(?s)<{tag} id="{identifier}">(.*?)</{tag}>', page)
    return html.unescape(re.sub("<.*?>", "", content))


@pytest.mark.parametrize("name", ARGUMENTS)
def test_report_records_the_run_and_its_command_repeats_it(name):
    _, *arguments = ARGUMENTS[name]
    first = run_command(name, "--format", "csv", "--report", "report.html", *arguments)
    assert first.exit_code == 0, first.stderr
    page = Path("report.html").read_text(encoding="utf-8")

    _, *words = shlex.split(get_element_text(page, "pre", "command"))
    assert "--end" in words
    assert run_command(*words, "--format", "csv").stdout == first.stdout

    files = get_element_text(page, "ul", "files")
    for file_name in ["-grebe.xlsx"] if name == "iucn" else ["my birds.csv", "effort.csv"]:
        assert file_name in files
        assert hashlib.sha256(Path(file_name).read_bytes()).hexdigest() in files
    flags = {parameter.opts[0] for parameter in main.commands[name].params[1:]}
    listed_flags = set(re.findall(r"(?m)^--[a-z-]+(?=<)", page.replace("<dt><code>", "")))
    assert flags - listed_flags <= {"--format", "--top", "--plot", "--report"}
    methods = get_element_text(page, "section", "methods")
    assert f"lastseen {__version__}" in methods
    assert [methods.count(citation) for citation in CITATIONS[name]] == [1] * len(CITATIONS[name])
    assert "left out" in get_element_text(page, "section", "reading").partition("out")[2].lower()


@pytest.mark.parametrize("name", ARGUMENTS)
def test_existing_file_is_kept_and_nothing_else_is_written(name):
    Path("report.html").write_text("mine", encoding="utf-8")
    result = run_command(name, "--plot", "a.png", "--report", "report.html", *ARGUMENTS[name][1:])
    assert "report.html already exists" in result.stderr
    assert Path("report.html").read_text(encoding="utf-8") == "mine"
    assert not Path("a.png").exists()


def test_file_without_species_gives_its_name_to_the_report():
    Path("Monk seal.csv").write_text("year\n1915\n1922\n1932\n1948\n1952\n", encoding="utf-8")
    run_command("assess", "Monk seal.csv", "--end", "1992", "--report", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<h1>Monk seal</h1>" in page
    assert "Unnamed" not in page
    assert "0.530" in get_element_text(page, "p", "headline")


def test_stream_has_no_checksum():
    assert describe_input_file(Path(os.devnull)) == InputFile(os.devnull)
