"""The manual says what the program does. `test_install.py` runs the pages that install it."""

import json
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from msgspec.structs import asdict

from command_line import NBVIVA, grades, nbviva
from downloads import write
from nbviva.course.assignment import Limits
from nbviva.kernel.launch import why_unconfined
from tiny import copy_of_tiny, solved

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "fixtures/README.md", *ROOT.glob("docs/*.md")]


def commands(page):
    block = re.search(r"^```sh\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)[1]
    return [shlex.split(line, comments=True)[1:] for line in block.splitlines()]


@pytest.mark.skipif(bool(why_unconfined()), reason="needs confinement")
def test_the_instructors_commands_lead_from_a_download_to_an_upload(tmp_path):
    folder = copy_of_tiny(tmp_path).folder.rename(tmp_path / "reference/hw1")
    notebook = solved({"The numbers lie evenly on both sides of it.": ""})
    write(tmp_path / "submissions.zip", {"synthetic_4021_1_hw1.ipynb": json.dumps(notebook)})
    rows = ["Student,ID,Section,hw1 (7)", "Points Possible,,,12", "Synthetic,4021,A,"]
    write(tmp_path, {"canvas.csv": "\n".join(rows)})
    for command in commands("instructors.md") + commands("marking.md"):
        if command[0] != "review":
            nbviva(*command, cwd=tmp_path)
            continue
        with subprocess.Popen([NBVIVA, *command], cwd=tmp_path, stdout=subprocess.PIPE) as server:
            assert server.stdout.readline().startswith(b"Mark at http://127.0.0.1")
            server.send_signal(signal.SIGTERM)
    assert grades(tmp_path / "grades" / folder.name) == {"4021": ("final", "10")}
    assert "4021,A,10" in (tmp_path / "grades/hw1/upload/canvas.csv").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_limits_are_documented_with_their_defaults():
    rows = re.findall(r"^\| (`.*?`) \| ([\d, ]+) \|", (ROOT / "docs/security.md").read_text(), re.M)
    keys = re.findall(r"\w+", " ".join(keys for keys, _ in rows))
    values = re.findall(r"\d+", " ".join(values for _, values in rows))
    assert dict(zip(keys, map(int, values), strict=True)) == asdict(Limits())
