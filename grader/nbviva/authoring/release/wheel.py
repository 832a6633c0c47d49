"""Packs the nbviva that is running as a wheel, with no build tool and no network."""

import base64
import hashlib
import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import nbviva
from nbviva.files import files_in, zipped

NOT_FOR_STUDENTS = re.compile(r"(authoring|gradebook|review)/|cli/(?!__init__|check\.)|plugin\.py")
INSTRUCTORS_NEED = """alembic filelock flask httpx landlockpy latex2mathml markdown-it-py
    nh3 openpyxl pyseccomp python-dateutil sqlalchemy tzdata waitress"""


def needs(*, for_students: bool) -> dict[str, str]:
    """nbviva's requirements, by name."""
    lines = [line for line in metadata.requires("nbviva") or () if "extra ==" not in line]
    named = {re.split(r"[^\w-]", line)[0]: line for line in lines}
    spared = INSTRUCTORS_NEED.split() if for_students else []
    return {name: line for name, line in named.items() if name not in spared}


def other_packages(modules: Iterable[str], *, for_students: bool) -> list[str]:
    """The installed packages that give these modules, and that the wheel does not bring."""
    owners = metadata.packages_distributions()
    found = {name.lower() for module in modules for name in owners.get(module.split(".")[0], ())}
    return sorted(found - {"nbviva", *needs(for_students=for_students)})


def wheel(*, for_students: bool) -> tuple[str, bytes]:
    """Its file name and content. The starter course holds a solution, so it always stays behind."""
    files = {
        f"nbviva/{name}": content
        for name, content in files_in(Path(nbviva.__file__).parent).items()
        if not name.startswith("starter/") and not (for_students and NOT_FOR_STUDENTS.match(name))
    }
    # pip keeps an installed copy of the same version, so other code needs another version.
    own = metadata.metadata("nbviva")
    version = f"{own['Version'].partition('+')[0]}+r{hashlib.sha256(zipped(files)).hexdigest()[:8]}"
    about = f"Metadata-Version: 2.1\nName: nbviva\nVersion: {version}\n"
    about += f"Requires-Python: {own['Requires-Python']}\n"
    about += "".join(f"Requires-Dist: {x}\n" for x in needs(for_students=for_students).values())
    info = f"nbviva-{version}.dist-info"
    files |= {
        f"{info}/METADATA": about.encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": b"[console_scripts]\nnbviva = nbviva.__main__:main\n",
    }
    record = [f"{name},sha256={digest(x)},{len(x)}\n" for name, x in sorted(files.items())]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return f"nbviva-{version}-py3-none-any.whl", zipped(files)


def digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
