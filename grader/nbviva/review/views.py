"""The marking pages: the overview, one answer at a time, and one student's whole work."""

import math
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from flask import abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Page

from nbviva.course.handout import Handout
from nbviva.errors import InputError
from nbviva.gradebook.decisions import Mark, MatchVerdict, Override, RubricItem
from nbviva.gradebook.grade import Grade, GradeLine
from nbviva.gradebook.vetting import Conflict
from nbviva.reports.feedback import task_marks
from nbviva.review.pages import render
from nbviva.review.tray import Pile, Tray, alias
from nbviva.rounding import rounded


@dataclass(frozen=True)
class Views:
    tray: Tray
    handout: Handout
    default_marker: str

    def overview(self) -> Page:
        if request.method == "POST":
            response = redirect(url_for("overview"), 303)
            for name in ("marker", "names"):
                value = request.form.get(name, "").strip()[:80]
                response.set_cookie(f"nbviva-{name}", value, samesite="Strict", httponly=True)
            return response
        grades = sorted(self.tray.grades(), key=lambda grade: alias(grade.student.id))
        return self._page("overview.html", grades=grades, piles=self.tray.piles())

    def mark(self) -> Page:
        """One answer, standing for all that are identical to it."""
        pile = self.tray.piles().get(request.args["check"]) or abort(404)
        answer = request.args.get("answer")
        if answer is None:
            return self._go_to(pile, self.tray.next_answer(pile) or pile.order[0])
        if answer not in pile.answers:
            raise Conflict("This answer has been handed in again or overridden in the meantime.")
        error = None
        try:
            if "item" in request.form or "retire" in request.form:
                self._save_item(pile)
            elif request.method == "POST":
                self._save_mark(pile, answer)
                pile = self.tray.piles().get(pile.check.id, pile)
                return self._go_to(pile, self.tray.next_answer(pile, answer))
        except InputError as refusal:
            error = refusal
        return self._answer_page(pile, answer, error), _status(error)

    def student(self) -> Page:
        """Every verdict and cell of one student, with overrides and proposed matches."""
        ids = (grade.student.id for grade in self.tray.grades())
        student = next((one for one in ids if alias(one) == request.args["key"]), None)
        grade, error = self.tray.book.grade(student or abort(404)), None
        if request.method == "POST":
            try:
                (self._save_match if "match" in request.form else self._save_override)(grade)
                return redirect(request.url, 303)
            except InputError as refusal:
                grade, error = self.tray.book.grade(grade.student.id), refusal
        page = self._page(
            "student.html",
            grade=grade,
            tasks=task_marks(grade),
            lines={line.check.id: line for line in grade.lines},
            result=self.tray.book.result(grade.student.id),
            error=error,
        )
        return page, _status(error)

    def refusal(self, error: InputError) -> Page:
        return self._page("review.html", error=error), _status(error)

    def _answer_page(self, pile: Pile, answer: str, error: InputError | None) -> str:
        book, check = self.tray.book, pile.check
        group = self._group(pile, answer)
        line = max(group.values(), key=lambda line: line.mark_version)
        result = book.result(next(iter(group)))
        self.tray.opened(pile, answer)
        # What the marker has typed survives a refusal, and a change to the rubric.
        seen = request.form.get("version") if not isinstance(error, Conflict) else None
        return self._page(
            "mark.html",
            pile=pile,
            answer=answer,
            students=[g.student for g in self.tray.grades() if g.student.id in group],
            line=line,
            version=seen or line.mark_version,
            check=next((one for one in result.checks if one.id == check.id), line.check),
            cells=[cell for cell in result.cells if cell.task == check.task] or result.cells,
            handout=self.handout,
            rubric=book.rubric(check.id),
            versions={e.decision.subject: e.version for e in book.history(None)},
            new_item=secrets.token_hex(4),
            error=error,
        )

    def _group(self, pile: Pile, answer: str) -> dict[str, GradeLine]:
        grades = self.tray.book.grades_of(pile.answers[answer])
        return {
            grade.student.id: line
            for grade in grades
            for line in grade.lines
            if line.check.id == pile.check.id
        }

    def _save_mark(self, pile: Pile, answer: str) -> None:
        check, form = pile.check, request.form
        items = [i for i in self.tray.book.rubric(check.id) if i.id in form.getlist("items")]
        points, comment = _number(form, "points"), form["comment"].strip()
        if points == rounded(check.max_points):  # the form shows a third as 0.33
            points = check.max_points
        if points < check.max_points and not (items or comment):
            raise InputError("Tell the student why: tick a rubric item or write a comment.")
        group = self._group(pile, answer)
        if max(line.mark_version for line in group.values()) > _number(form, "version"):
            raise Conflict("Someone has marked this in the meantime. Save again to replace theirs.")
        mark = Mark(check.id, points, comment, tuple(item.id for item in items), answer)
        versions = {student: line.mark_version for student, line in group.items()}
        self.tray.decide(versions, mark, self._marker())

    def _save_item(self, pile: Pile) -> None:
        form = request.form
        key = form.get("item") or form["retire"]
        text, points = form[f"text-{key}"].strip(), _number(form, f"points-{key}")
        if not text:
            raise InputError("A rubric item needs the words that students will read.")
        item = RubricItem(pile.check.id, text, points, retired="retire" in form, id=key)
        version = int(_number(form, f"version-{key}"))
        self.tray.book.decide(None, item, by=self._marker(), version=version)

    def _save_override(self, grade: Grade) -> None:
        form = request.form
        points = None if "withdraw" in form else _number(form, "points")
        reason = form["reason"].strip() or ("Withdrawn." if points is None else "")
        override = Override(form["check"], points, reason, form["fingerprint"])
        version = int(_number(form, "version"))
        self.tray.decide({grade.student.id: version}, override, self._marker())

    def _save_match(self, grade: Grade) -> None:
        offered = (m for m in grade.proposals if f"{m.theirs} {m.name}" == request.form["match"])
        if (match := next(offered, None)) is None:
            raise Conflict("This match has been decided in the meantime.")
        verdict = MatchVerdict(match, accepted="accept" in request.form)
        self.tray.decide({grade.student.id: 0}, verdict, self._marker())

    def _go_to(self, pile: Pile, answer: str | None) -> Page:
        if answer is None:
            return redirect(url_for("overview"), 303)
        return redirect(url_for("mark", check=pile.check.id, answer=answer), 303)

    def _marker(self) -> str:
        return request.cookies.get("nbviva-marker") or self.default_marker

    def _page(self, template: str, **values: object) -> str:
        return render(
            template,
            title=self.tray.book.settings.title,
            marker=self._marker(),
            names=bool(request.cookies.get("nbviva-names")),
            form=request.form,
            url_for=url_for,
            **values,
        )


def _number(form: Mapping[str, str], name: str) -> float:
    try:
        number = float(form[name].replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not abs(number) < 1e9:
        raise InputError(f'"{form[name][:20]}" is not a number of points, such as 2 or -0.5.')
    return number


def _status(error: InputError | None) -> int:
    return 200 if error is None else 409 if isinstance(error, Conflict) else 400
