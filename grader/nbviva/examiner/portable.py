"""An exam that travels: whole to Gradescope, and in part to students."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from nbviva.errors import InputError
from nbviva.examiner.exam import Exam, Probe, Question

EXAM = "checks/exam.msgpack"


def packed(exam: Exam, data: str = "data") -> bytes:
    """`data` is where the data will lie, from the folder that holds checks/."""
    homeless = replace(exam, key="", folder="", data=data, secrets=())
    return msgspec.msgpack.encode(homeless, order="deterministic")


def unpacked(folder: Path) -> Exam:
    try:
        exam = msgspec.msgpack.decode((folder / EXAM).read_bytes(), type=Exam)
    except msgspec.DecodeError:
        raise InputError(
            f"{folder / EXAM} is damaged, or was made for another nbviva. Take a fresh copy of "
            "checks/, and run `pip install -r requirements.txt` again."
        ) from None
    return replace(exam, folder=str(folder), data=str(folder / exam.data))


def public_part(exam: Exam) -> Exam:
    """What students may know of it, given that its parameters are the handout's own."""
    sources = Path(exam.folder, "checks", "public").rglob("*.py")
    words = {word for path in sources for word in re.findall(r"\w+", path.read_text("utf-8-sig"))}
    template = "\n".join(cell.source for cell in exam.template if cell.kind == "code")
    questions = tuple(public_questions(exam))
    probes = {name: found for name, all in exam.probes.items() if (found := public_probes(all))}
    nameable = words | {name for found in probes.values() for name in found[0].mistakes}
    return Exam(
        key="",
        name=exam.name,
        folder=exam.folder,
        data=exam.data,
        secrets=exam.secrets,
        settings=replace(exam.settings, data=(), samples=None),
        template=exam.template,
        preload=tuple(module for module in exam.preload if module in template),
        known_names=exam.known_names,
        explanations={name: text for name, text in exam.explanations.items() if name in nameable},
        questions=questions,
        examples={q.id: exam.examples[q.id] for q in questions if q.id in exam.examples},
        probes=probes,
        forms={name: x for name, x in exam.forms.items() if {*re.findall(r"\w+", name)} <= words},
    )


def public_questions(exam: Exam) -> Iterator[Question]:
    for number, q in enumerate(exam.questions):
        if q.hidden:
            yield Question(f"{q.task}:hidden:{number}", q.task, "", q.points, hidden=True)
        else:
            yield replace(q, where="")


def public_probes(probes: list[Probe]) -> list[Probe]:
    """The public calls, with only the mistakes that they expose."""
    public = [probe for probe in probes if not probe.hidden]
    exposed = {name for p in public for name, wrong in p.mistakes.items() if wrong != p.right}
    return [replace(p, mistakes={name: p.mistakes[name] for name in exposed}) for p in public]


def answerable(exam: Exam) -> Exam:
    """The exam without the questions that need hidden checks."""
    return replace(exam, questions=tuple(q for q in exam.questions if not q.hidden))
