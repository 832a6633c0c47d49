import re
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from nbviva.results import Cell
from small_class import hand_in, open_book

NBVIVA = Path(sys.executable).with_name("nbviva")
COPIED = "\n".join(f"{{0}} = np.roll({{0}}, {n}) < '<b>'" for n in range(12))


@pytest.fixture
def book(tmp_path):
    with open_book(tmp_path) as book:
        yield book


def call(command, book, *more):
    return [NBVIVA, command, book.folder, *more]


def test_review_serves_until_stopped_and_leaves_the_reports_current(book):
    hand_in(book, "one")
    with subprocess.Popen(call("review", book), stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            with httpx.Client(trust_env=False, follow_redirects=True) as client:
                answer = client.get(f"{address}mark?check=why").url
                client.post(answer, data={"points": "3", "comment": "Why?", "version": "0"})
        finally:
            server.terminate()
        assert server.wait(30) == 0
    assert "one,,final,0,9,10" in (book.folder / "grades.csv").read_text()


def test_a_port_in_use_is_a_plain_error(book):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        run = subprocess.run(call("review", book, "--port", port), capture_output=True, text=True)
    assert run.returncode != 0
    assert "Choose another --port" in run.stderr
    assert "Traceback" not in run.stderr


def test_similar_shows_a_pair_side_by_side_and_changes_no_mark(book):
    for student, name in (("one", "left"), ("<two>", "right")):
        hand_in(book, student, cells=(Cell(kind="code", source=COPIED.format(name)),))
    hand_in(book, "honest")
    before = list(book.grades())
    printed = subprocess.check_output(call("similar", book), text=True)
    assert "1. 100%  <two> and one\n1 pair worth a look" in printed
    page = (book.folder / "similar.html").read_text()
    assert page.index("<mark>right = np.roll") < page.index("<mark>left = np.roll")
    assert "<two>" not in page
    assert "honest" not in page
    assert list(book.grades()) == before
