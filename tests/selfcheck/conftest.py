import pytest

from nbviva.examiner.portable import EXAM, packed, public_part
from nbviva.files import files_in, write_all


@pytest.fixture(scope="module")
def folder(tiny, exam, tmp_path_factory):
    """As much of a release of the tiny assignment as checking needs."""
    folder = tmp_path_factory.mktemp("tiny, für mich")
    files = files_in(tiny.folder / "checks" / "public", "checks/public/")
    files |= files_in(tiny.build / "data", "data/")
    write_all(files | {EXAM: packed(public_part(exam))}, folder)
    return folder
