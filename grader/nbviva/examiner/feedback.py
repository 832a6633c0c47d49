"""Turns the way in which a check ended into a verdict that a student can act on."""

import traceback
from dataclasses import dataclass

import pytest

from nbviva.checks import Notebook
from nbviva.checks.outcomes import Mismatch, Missing, NeedsReview, Raised, Stopped, Suspected
from nbviva.checks.student import PENDING, Exchange
from nbviva.checks.wording import clipped, form, show
from nbviva.examiner.causes import Causes
from nbviva.examiner.exam import Exam, Question
from nbviva.kernel.stopped import raised
from nbviva.results import Status

GRADER_ERROR = "The grader failed on this check. That is not your fault, and costs you nothing."


@dataclass
class Feedback:
    exam: Exam
    question: Question
    notebook: Notebook
    causes: Causes
    log: list[str]

    @property
    def subject(self) -> str | None:
        return self.question.about or next(iter(self.notebook.interview.asked), None)

    def on(self, error: BaseException | None) -> tuple[Status, str]:
        interview = self.notebook.interview
        match error:
            case None if interview.asked or self.notebook.figures_asked:
                return "passed", ""
            case None:
                self.log.append(f"{self.question.where}: this check asks the student nothing.")
                return "grader-error", GRADER_ERROR
            case NeedsReview():
                return "needs-review", str(error)
            case Missing():
                return self.on_missing(error)
            case Raised(kind="NotImplementedError"):
                return self.on_missing(Missing(self.last().name, unanswered=True))
            case Raised():
                cause = raised(error.kind, error.text, self.exam.settings.limits)
                culprit = f", at `{error.culprit}`" if error.culprit else ""
                root = self.causes.root(cause)
                text = f"`{self.spell(self.last())}` {cause}{culprit}.{root}"
                return "blocked" if root else "failed", text
            case Stopped():
                return "failed", f"`{self.spell(self.last())}` {error}."
            case Mismatch():
                return "failed", self.on_mismatch(error)
            case Suspected():
                return "failed", self.evidence()
            case AssertionError() | pytest.fail.Exception():
                return self.on_assertion(error)
        return self.on_crash(error)

    def on_missing(self, missing: Missing) -> tuple[Status, str]:
        name, causes = missing.name, self.causes
        accident = causes.accident_before(name)
        if accident and "NotImplementedError" not in accident.cause:
            return "blocked", f"`{name}` was never set: {accident}.{causes.root(accident.cause)}"
        if accident and not missing.unanswered:
            return "blocked", f"`{name}` needs a part that is still unanswered: {accident}."
        if not missing.unanswered and (accident := causes.unseen_binding()):
            return "blocked", f"`{name}` is not defined, perhaps because {accident}."
        state = "is still unanswered" if missing.unanswered else "is not defined"
        task = causes.home(name, self.question.task)
        if strays := causes.strays(name, task, functions_only=missing.unanswered):
            own = clipped(", ".join(f"`{stray}`" for stray in strays[:6]))
            return "needs-review", (
                f"`{name}` {state}, but the notebook has work under other names ({own}). "
                "A person will look at it. Use the handout's names to have it checked."
            )
        advice = "" if missing.unanswered else f" Define it in {task}, by this name."
        return "blocked", f"`{name}` {state}.{advice}"

    def on_mismatch(self, mismatch: Mismatch) -> str:
        text = mismatch.discreet if self.question.hidden else mismatch.text
        recent = reversed(self.notebook.interview.recent)
        source = next((x for x in recent if x.value is mismatch.value), None)
        if source and not (mismatch.what and not source.function):
            said = f"`{self.spell(source)}` {'gave' if source.function else 'is'} {text}."
        else:
            call = self.last(self.subject)
            lead = f"With `{self.spell(call)}`, " if call.function else ""
            what = mismatch.what or ("the result" if lead or not call.name else f"`{call.name}`")
            said = f"{lead}{what if lead else what[0].upper() + what[1:]} is {text}."
        return f"{said} {mismatch.hint}".strip()

    def on_assertion(self, error: BaseException) -> tuple[Status, str]:
        said = clipped(str(error), 2000)
        if self.question.hidden and is_from_library(error):
            said = ""  # numpy.testing and its like print what they expected
        if self.notebook.figures_asked and (accident := self.causes.in_section(self.question.task)):
            return "failed", f"{said} In this task, {accident}.{self.causes.root(accident.cause)}"
        told = f"`{self.subject}`" in said and not self.last(self.subject).function
        evidence = "" if self.notebook.figures_asked or told else self.evidence()
        return "failed", f"{said or 'This does not hold.'} {evidence}".strip()

    def on_crash(self, error: BaseException) -> tuple[Status, str]:
        """The check's own code raised. If it met a value of the wrong kind, that is why."""
        for exchange in reversed(self.notebook.interview.recent):
            forms = self.exam.forms.get(exchange.name)
            if forms and exchange.value is not PENDING and form(exchange.value) not in forms:
                verb = "gave" if exchange.function else "is"
                return "failed", (
                    f"`{self.spell(exchange)}` {verb} {form(exchange.value)}, "
                    f"but it should be {' or '.join(sorted(forms))}."
                )
        self.log.append(f"{self.question.where}:\n{''.join(traceback.format_exception(error))}")
        return "grader-error", GRADER_ERROR

    def evidence(self) -> str:
        """The call or the value that the check last saw of its subject."""
        last = self.last(self.subject)
        if last.value is PENDING:
            return ""
        return f"`{self.spell(last)}` {'gave' if last.function else 'is'} `{show(last.value)}`."

    def last(self, name: str | None = None) -> Exchange:
        recent = reversed(self.notebook.interview.recent)
        return next((x for x in recent if name in (None, x.name)), Exchange(name or "your code"))

    def spell(self, exchange: Exchange) -> str:
        """A call as the student would type it."""
        if not exchange.function:
            return exchange.name
        match = self.notebook.interview.matches.get(exchange.name)
        names = [] if match else self.causes.parameters_of(exchange.name)
        labels = [f"{name}=" for name in names] + [""] * len(exchange.args)
        given = [f"{label}{show(x)}" for label, x in zip(labels, exchange.args, strict=False)]
        given += [f"{name}={show(value)}" for name, value in exchange.options.items()]
        return f"{match.theirs if match else exchange.name}({', '.join(given)})"


def is_from_library(error: BaseException) -> bool:
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return str(frame.f_globals["__name__"]).startswith(("numpy", "pandas", "sklearn", "unittest"))
