import os
import unicodedata

import pytest

from downloads import notebook, write, zipped
from nbviva.course.assignment import Assignment, Limits, Settings, Task
from nbviva.errors import InputError
from nbviva.intake.choose import Ambiguous
from nbviva.intake.layout import open_bundles
from nbviva.intake.register import register
from nbviva.intake.student import Student

TEMPLATE = notebook("def loss(w): ...")
DONE, OTHER = notebook("def loss(w): return 1"), notebook("def loss(w): return 2")
SCRATCH = notebook("print(1 + 1)")


@pytest.fixture
def take(tmp_path):
    """Each student's Work, or the doubt about it. The students and notices are attributes."""

    def take(files, into="class", roster=(), name="hw1", **limits):
        settings = Settings("Homework 1", {"Q1": Task(1)}, limits=Limits(**limits))
        assignment = Assignment(tmp_path / "reference" / name, settings)
        write(assignment.template.parent, {assignment.template.name: TEMPLATE})
        source = write(tmp_path / into, files) if files else tmp_path / into
        works = {}
        with open_bundles(source, assignment) as bundles:
            found, take.notices = register(bundles, roster, assignment, "here")
            take.students = {each.student.id: each.student for each in found}
            for each in found:
                try:
                    works[each.student.id] = each.read(assignment)
                except Ambiguous as doubt:
                    works[each.student.id] = doubt
        return works

    return take


def graded(work):
    return work.files[work.notebook].decode()


@pytest.mark.parametrize(("into", "around"), [("class", ""), ("c.zip", ""), ("c.zip", "class/")])
def test_a_class_may_mix_notebooks_scripts_folders_and_zips(take, into, around):
    files = {
        "loose.ipynb": DONE,
        "script.py": "x = 1",
        "folder/hw1.ipynb": DONE,
        "packed.zip": zipped({"homework/hw1.ipynb": DONE, "homework/helpers.py": "y = 2"}),
        "saved.ipynb.txt": DONE,
    }
    works = take({around + name: content for name, content in files.items()}, into)
    assert {id: sorted(work.files) for id, work in works.items()} == {
        "loose": ["loose.ipynb"],
        "script": ["script.py"],
        "folder": ["hw1.ipynb"],
        "packed": ["helpers.py", "hw1.ipynb"],
        "saved": ["saved.ipynb.txt"],
    }


@pytest.mark.parametrize("into", ["s1", "s1.zip"])
def test_one_students_folder_or_zip_is_not_taken_for_a_class(take, into):
    works = take({"mine.ipynb": notebook("import helpers"), "helpers.py": ""}, into)
    assert {id: len(work.files) for id, work in works.items()} == {"s1": 2}


def test_the_only_notebook_is_graded_whatever_its_name(take):
    work = take({"s1/AB hw (1).ipynb": DONE})["s1"]
    assert graded(work) == DONE
    assert "`AB hw (1).ipynb` was graded in place of `hw1.ipynb`" in work.notes[0]


@pytest.mark.parametrize(
    ("right", "extra", "content"),
    [
        ("hw1.ipynb", "hw1_old.ipynb", OTHER),
        ("mine.ipynb", "Untitled.ipynb", SCRATCH),
        ("mine.ipynb", "hw1.ipynb", TEMPLATE),
    ],
)
def test_an_extra_notebook_is_ignored_and_reported(take, right, extra, content):
    work = take({f"s1/{right}": DONE, f"s1/{extra}": content})["s1"]
    assert list(work.files) == [right]
    assert f"Ignored: `{extra}`" in work.notes[0]


def test_checkpoints_and_macos_litter_are_not_candidates(take):
    litter = ["s1/.ipynb_checkpoints/a.ipynb", "__MACOSX/s1/._a.ipynb", "s1/._a.ipynb", ".DS_Store"]
    works = take({"s1/a.ipynb": DONE, **dict.fromkeys(litter, OTHER)}, "c.zip")
    assert {id: list(work.files) for id, work in works.items()} == {"s1": ["a.ipynb"]}


def test_a_script_is_graded_rather_than_the_untouched_template_or_its_own_module(take):
    files = {
        "s1/hw1.ipynb": TEMPLATE,
        "s1/main.py": "from model import loss",
        "s1/model.py": "def loss(w): return 1",
        "s1/checks/public/test_loss.py": "loss",
    }
    work = take(files)["s1"]
    assert work.notebook == "main.py"
    assert sorted(work.files) == ["checks/public/test_loss.py", "main.py", "model.py"]


@pytest.mark.parametrize(
    "files",
    [
        {"s1/final.ipynb": DONE, "s1/final2.ipynb": OTHER},
        {"s1/a/hw1.ipynb": DONE, "s1/b/hw1.ipynb": OTHER},
        {"s1.ipynb": DONE, "s1/hw1.ipynb": OTHER},
        {"one_1_10_hw1.ipynb": DONE, "one_1_11_hw1-1.ipynb": OTHER},
    ],
)
def test_two_worked_notebooks_are_left_to_a_person(take, files):
    [doubt] = take(files).values()
    assert isinstance(doubt, Ambiguous)


def test_identical_copies_are_no_ambiguity(take):
    assert graded(take({"s1/a.ipynb": DONE, "s1/b.ipynb": DONE, "s1.ipynb": DONE})["s1"]) == DONE


def test_whatever_is_no_notebook_gets_a_reason(take, tmp_path):
    (tmp_path / "class/empty").mkdir(parents=True)
    works = take({"pdf.pdf": "%PDF", "torn.zip": b"PK", "README.md": "", "good.ipynb": DONE})
    assert "no notebook or .py script among `pdf.pdf`" in works["pdf"].problem
    assert "not a sound zip" in works["torn"].problem
    assert "no notebook" in works["empty"].problem
    assert works["good"].problem is None
    assert take.notices == ["Ignored `README.md`, which is no submission."]


def test_links_and_pipes_are_never_opened(take, tmp_path):
    write(tmp_path / "secret", {"solution.ipynb": OTHER})
    folder = write(tmp_path / "class", {"s1/hw1.ipynb": DONE})
    (folder / "s1/helpers.py").symlink_to(tmp_path / "secret/solution.ipynb")
    (folder / "s1/data").symlink_to(tmp_path / "secret")
    os.mkfifo(folder / "s1/pipe")
    (folder / "s2.ipynb").symlink_to(tmp_path / "secret/solution.ipynb")
    (folder / "s3").symlink_to(tmp_path / "secret")
    works = take(None)
    assert list(works["s1"].files) == ["hw1.ipynb"]
    assert "never followed" in works["s2"].problem
    assert "never followed" in works["s3"].problem


@pytest.mark.parametrize(
    ("limit", "files"),
    [
        ({"notebook_mb": 1}, {"hw1.ipynb": " " * 2**21}),
        ({"unpacked_mb": 1}, {"hw1.ipynb": DONE, "big.bin": " " * 2**21}),
        ({"zip_entries": 5}, {f"{n}.py": "" for n in range(9)}),
        ({"zip_path_length": 50}, {"a/" * 30 + "hw1.ipynb": DONE}),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_a_limit_is_named_and_costs_only_that_student(take, limit, files, packed):
    theirs = {"s1.zip": zipped(files)} if packed else {f"s1/{n}": c for n, c in files.items()}
    works = take({**theirs, "s2.ipynb": DONE}, **limit)
    [(key, value)] = limit.items()
    assert f"the limit {key} = {value}" in works["s1"].problem
    assert works["s2"].problem is None


def test_a_canvas_download_is_read_by_id(take):
    files = {
        "núñez_one_LATE_4021_88317_hw1-1.v2.ipynb": DONE,
        "núñez_one_LATE_4021_88318_helpers-2.py": "x = 1",
        "two_4022_5_hw_1_2.ipynb": OTHER,
        "three_4023_text.html": "",
        "LATE_anon_aB3x9_7_hw1.ipynb": DONE,
    }
    works = take(files, "submissions.zip")
    assert {id: s.flagged_late for id, s in take.students.items()} == {
        "4021": True,
        "4022": False,
        "4023": False,
        "aB3x9": True,
    }
    assert take.students["4021"].name == "núñez_one"
    assert (works["4021"].files["helpers.py"], graded(works["4021"])) == (b"x = 1", DONE)
    assert works["4022"].notebook == "hw_1_2.ipynb"
    assert "no notebook" in works["4023"].problem


def test_a_date_in_file_names_does_not_make_them_canvas_s(take):
    assert set(take({"a_2026_10_05.ipynb": DONE, "b_2026_10_05.ipynb": DONE})) == {
        "a_2026_10_05",
        "b_2026_10_05",
    }


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_a_moodle_download_is_read_in_each_of_its_layouts(take, joint):
    files = {
        f"Zoë One_5512_assignsubmission_file{joint}hw1.ipynb": DONE,
        f"Zoë One_5512_assignsubmission_onlinetext{joint}onlinetext.html": "",
        f"Two_5513_assignsubmission_file{joint}hw1.ipynb": OTHER,
    }
    works = take(dict(reversed(files.items())), "moodle.zip")
    assert {id: graded(work) for id, work in works.items()} == {"5512": DONE, "5513": OTHER}
    assert take.students["5512"].name == "Zoë One"
    assert take.students["5512"].moodle_folder.startswith("Zoë One_5512_assignsubmission_file")


def test_files_find_their_students_regardless_of_case_accents_and_repository_prefix(take):
    roster = [Student(id=id) for id in ("Upper", "zoë", "cloned", "DOM\\back")]
    roster.append(Student(id="4021", aliases=("login",)))
    names = ["upper", unicodedata.normalize("NFD", "zoë"), "hw[1]-cloned", "DOM\\back", "LOGIN"]
    works = take({f"{name}/a.ipynb": DONE for name in names}, roster=roster, name="hw[1]")
    assert set(works) == {student.id for student in roster}
    assert take.notices == []


def test_unknown_and_ambiguous_ids_are_graded_and_listed_but_given_to_nobody(take):
    roster = [Student(id="Twin"), Student(id="TWIN")]
    take({"twin.ipynb": DONE, "stranger.ipynb": DONE}, roster=roster)
    assert {id: s.unknown for id, s in take.students.items()} == {"twin": True, "stranger": True}
    assert "not on the roster" in take.notices[0]
    assert "could be Twin or TWIN" in take.notices[1]


def test_a_missing_or_torn_download_is_named(take, tmp_path):
    with pytest.raises(InputError, match="nowhere does not exist"):
        take(None, "nowhere")
    (tmp_path / "torn.zip").write_bytes(zipped({"a.ipynb": DONE})[:-30])
    with pytest.raises(InputError, match=r"torn\.zip` is not a sound zip"):
        take(None, "torn.zip")


def test_the_assignments_data_is_not_read_from_each_clone(take, tmp_path):
    write(tmp_path / "build/hw1", {"data/table.csv": "1"})
    works = take({"s1/hw1.ipynb": DONE, "s1/data/table.csv": "2", "s1/data/own.csv": "3"})
    assert sorted(works["s1"].files) == ["data/own.csv", "hw1.ipynb"]
