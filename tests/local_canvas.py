"""A server on loopback that behaves as Canvas's API is documented to."""

import threading
import time
from contextlib import contextmanager

from flask import Flask, redirect, request
from werkzeug.serving import make_server

TOKEN = "7~not-a-real-token"
ASSIGNMENT = "/api/v1/courses/7/assignments/771"
PAGE = 2  # Canvas may give fewer than were asked for


@contextmanager
def serving(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()


class LocalCanvas:
    def __init__(self):
        self.details = {"points_possible": 10, "due_at": "2026-10-05T12:00:00Z"}
        self.submissions, self.files = {}, {}
        self.deducts = False  # 10% of the maximum
        self.drops_grades = False
        self.refusals = []  # the answers to the next requests
        self.stall = 0  # seconds between storing a change and saying so
        self.next_host = None
        self.writes, self.tokens_at_storage = 0, []

    def add(self, user, at=None, files=None, **fields):
        attachments = []
        for name, content in (files or {}).items():
            self.files[id := len(self.files) + 1] = content
            attachments.append({"id": id, "display_name": name, "url": f"{self.host}/files/{id}"})
        self.submissions[user] = {
            "user_id": user,
            "user": {"name": f"Student {user}", "login_id": f"s{user}"},
            "submitted_at": at,
            "cached_due_date": self.details["due_at"],
            "late": bool(at and at > fields.get("cached_due_date", self.details["due_at"])),
            "attachments": attachments,
            "submission_comments": [],
        } | fields

    @contextmanager
    def running(self):
        api, storage = Flask("canvas"), Flask("storage")
        api.before_request(self._admit)
        api.get(ASSIGNMENT, endpoint="details")(lambda: self.details)
        api.get("/api/v1/courses/7/late_policy")(self._late_policy)
        api.get(f"{ASSIGNMENT}/submissions")(self._list)
        api.put(f"{ASSIGNMENT}/submissions/<int:user>")(self._update)
        api.get("/files/<int:id>")(lambda id: redirect(f"{self.storage}/{id}"))
        storage.before_request(lambda: self.tokens_at_storage.append(request.authorization))
        storage.get("/<int:id>")(lambda id: self.files[id])
        with serving(api) as self.host, serving(storage) as self.storage:
            self.url = f"{self.host}/courses/7/assignments/771"
            yield self

    def _admit(self):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return "Invalid access token.", 401
        return self.refusals.pop(0) if self.refusals else None

    def _late_policy(self):
        policy = {"late_policy": {"late_submission_deduction_enabled": True}}
        return policy if self.deducts else ("Not found", 404)

    def _list(self):
        start, everyone = int(request.args.get("bookmark", 0)), list(self.submissions.values())
        following = f"{self.next_host or self.host}{request.path}?bookmark={start + PAGE}"
        link = {"link": f'<{following}>; rel="next"'} if start + PAGE < len(everyone) else {}
        return everyone[start : start + PAGE], link

    def _update(self, user):
        self.writes += 1
        submission, form = self.submissions[user], request.form
        if form.get("submission[late_policy_status]") == "none":
            submission["late"] = False
        if "submission[posted_grade]" in form and not self.drops_grades:
            submission["entered_score"] = float(form["submission[posted_grade]"])
        if "entered_score" in submission:
            submission["points_deducted"] = int(self.deducts and submission["late"])
            submission["score"] = submission["entered_score"] - submission["points_deducted"]
        if "submission[excuse]" in form:
            submission["excused"] = True
        if text := form.get("comment[text_comment]"):
            submission["submission_comments"].append({"id": self.writes, "comment": text})
        time.sleep(self.stall)
        return submission
