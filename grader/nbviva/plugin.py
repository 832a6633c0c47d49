"""Lets an author run checks with plain pytest. Every pytest loads this, so it imports little."""

import sys
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", type=Path, help="the notebook that nbviva's checks question")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> None:
    folder = next((p for p in file_path.parents if (p / "assignment.toml").is_file()), None)
    config = parent.config
    plugins = config.pluginmanager.list_name_plugin()
    if folder is None or config.pluginmanager.has_plugin(str(folder)):
        return
    if any(Path(name, "assignment.toml").exists() for name, _ in plugins):
        pytest.exit("Run the checks of one assignment at a time.", pytest.ExitCode.USAGE_ERROR)
    from nbviva.authoring.debugging import Debugging

    sys.path.insert(0, str(folder))
    config.option.importmode = "importlib"  # public and hidden files may share a name
    config.addinivalue_line("markers", "task: a check")
    config.pluginmanager.register(Debugging(folder, config.option.submission), str(folder))
