import io
import stat
import tracemalloc
import zipfile
from pathlib import Path, PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from downloads import notebook, zipped
from nbviva.course.assignment import MB, Assignment, Limits, Settings, Task
from nbviva.errors import InputError
from nbviva.intake.archive import File
from nbviva.intake.choose import read_work

NOTEBOOK = notebook("x = 1")
ASSIGNMENT = Assignment(Path("hw1"), Settings("", {"Q1": Task(1)}, limits=Limits(unpacked_mb=1)))
SOUND = zipped({"hw1.ipynb": NOTEBOOK, "lib/helpers.py": "y = 2"})

pieces = st.sampled_from(["..", ".", "/", "\\", "C:", "a", "é", ".py", ".ipynb", " ", "x" * 300])
names = st.lists(pieces, min_size=1, max_size=6).map("".join)


def read(content):
    file = File(PurePosixPath("s1.zip"), len(content), lambda: io.BytesIO(content))
    return read_work("s1", [file], ASSIGNMENT)


@settings(max_examples=300)
@given(st.dictionaries(names, st.binary(max_size=8), max_size=6))
def test_whatever_the_names_the_files_can_be_laid_out_inside_one_folder(files):
    work = read(zipped({**files, "hw1.ipynb": notebook("Q1")}))
    assert work.notebook == "hw1.ipynb"
    for path in map(PurePosixPath, work.files):
        assert not path.is_absolute() and ".." not in path.parts and "\\" not in str(path)
        assert all(len(part.encode()) <= 255 for part in path.parts)
        assert not any(str(folder) in work.files for folder in path.parents)


@settings(max_examples=1000)
@given(st.dictionaries(st.integers(0, len(SOUND) - 1), st.integers(0, 255), max_size=4))
def test_a_damaged_zip_is_refused_or_gives_only_true_contents(damage):
    content = bytes(damage.get(place, byte) for place, byte in enumerate(SOUND))
    try:
        work = read(content)
    except InputError:
        assert content != SOUND
    else:
        assert set(work.files.values()) <= {NOTEBOOK.encode(), b"y = 2"}


def test_a_zip_that_understates_its_size_is_not_inflated():
    content = bytearray(zipped({"hw1.ipynb": bytes(50 * MB)}))
    size = content.index(b"PK\1\2") + 24
    content[size : size + 4] = (10).to_bytes(4, "little")
    tracemalloc.start()
    with pytest.raises(InputError, match="cannot be read"):
        read(bytes(content))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * MB


def test_a_method_whose_output_cannot_be_bounded_is_refused():
    with pytest.raises(InputError, match="unusual method"):
        read(zipped({"hw1.ipynb": NOTEBOOK}, zipfile.ZIP_BZIP2))


def test_a_link_in_a_zip_is_left_out_and_reported():
    link = zipfile.ZipInfo("helpers.py")
    link.external_attr = stat.S_IFLNK << 16
    work = read(zipped({"hw1.ipynb": NOTEBOOK, link: "../solution.py"}))
    assert list(work.files) == ["hw1.ipynb"]
    assert "never followed" in work.notes[0]
