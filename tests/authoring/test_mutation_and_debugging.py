import json
import subprocess
import sys

from nbviva.authoring.mutation import mutate
from tiny import SCALE, copy_of_tiny, solved


def test_mutants_are_sorted_into_caught_missed_and_unchanged(tmp_path):
    body = "return x * factor if factor < 5000 else x * (factor + 0)"
    asks_and_ignores = "    student.scale(np.ones(1), 5000)\n    secret"
    changes = {"handout": (SCALE, body), "test_tiny_hidden": ("    secret", asks_and_ignores)}
    tally = mutate(copy_of_tiny(tmp_path, **changes), only="scale")
    assert tally.caught == 2
    assert "Q1, scale: return x * factor if factor < 5000 else x * (factor + 1)" in tally.missed
    assert "Q1, scale: return x * factor if factor < 5000 else x * (factor - 0)" in tally.unchanged


def test_plain_pytest_puts_a_check_to_the_solution_or_to_a_submission(tiny, exam, tmp_path):
    def pytest(*options):
        command = [sys.executable, "-m", "pytest", tiny.folder / "checks", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    (tmp_path / "wrong.ipynb").write_text(json.dumps(solved({SCALE: "return x + factor"})))
    assert "6 passed" in pytest()
    assert "1 failed, 1 passed" in pytest("-k", "scales or totals", "--submission", "wrong.ipynb")
