"""One assignment in Canvas's REST API: paging, timeouts, throttling, and a token kept at home."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import TypeVar

import httpx
import msgspec
from msgspec import Struct, field

from nbviva.errors import InputError

ADDRESS = re.compile(r"(https?://[\w.:\[\]-]+)/courses/([\w~]+)/assignments/([\w~]+)([/?#].*)?")
LOOPBACK = ("127.0.0.1", "localhost", "::1")
PAUSES = (0.5, 1, 2, 4, 8, 16, 32)  # seconds before each new try of a throttled request
T = TypeVar("T")


class User(Struct):
    name: str = ""
    login_id: str | None = None
    sis_user_id: str | None = None


class Attachment(Struct):
    id: int
    display_name: str
    url: str


class Comment(Struct):
    id: int = 0
    comment: str = ""


class Submission(Struct):
    user_id: int
    user: User = field(default_factory=User)
    submitted_at: datetime | None = None
    cached_due_date: datetime | None = None
    late: bool = False
    excused: bool | None = None
    score: float | None = None
    points_deducted: float | None = None
    attachments: list[Attachment] = []
    submission_comments: list[Comment] = []

    @property
    def entered(self) -> float | None:
        """The score before Canvas's own late penalty."""
        return None if self.score is None else self.score + (self.points_deducted or 0)


class Details(Struct):
    points_possible: float | None = None
    grading_type: str = "points"
    due_at: datetime | None = None


class LatePolicy(Struct):
    late_submission_deduction_enabled: bool = False


class Canvas:
    def __init__(self, address: str, token: str, timeout: float = 30) -> None:
        if not (found := ADDRESS.fullmatch(address)):
            raise InputError(f"{address} is not like https://HOST/courses/7/assignments/771.")
        if not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise InputError("Set CANVAS_TOKEN to an access token from Canvas's Account, Settings.")
        try:
            self._home = httpx.URL(found[1])
        except httpx.InvalidURL as error:
            raise InputError(f"{address}: {error}.") from None
        local = self._home.host in LOOPBACK
        if self._home.scheme != "https" and not local:
            raise InputError(f"{address} would send the token unencrypted. Use https.")
        self._course = f"{found[1]}/api/v1/courses/{found[2]}"
        self._assignment = f"{self._course}/assignments/{found[3]}"
        self._token = token
        self._client = httpx.Client(timeout=timeout, trust_env=not local)

    def close(self) -> None:
        self._client.close()

    def details(self) -> Details:
        with self._request("GET", self._assignment) as response:
            return _decoded(response, Details)

    def deducts_for_lateness(self) -> bool:
        with self._request("GET", f"{self._course}/late_policy", tolerate=404) as response:
            policies = _decoded(response, dict[str, LatePolicy]) if response.is_success else {}
        return any(policy.late_submission_deduction_enabled for policy in policies.values())

    def submissions(self) -> Iterator[Submission]:
        query = "per_page=100&include[]=user&include[]=submission_comments"
        url, seen = f"{self._assignment}/submissions?{query}", set()
        while url:
            if url in seen or not self._is_home(url):
                raise InputError("Canvas's next page is on another host, or is an earlier one.")
            seen.add(url)
            with self._request("GET", url) as response:
                page = _decoded(response, list[Submission])
            yield from page
            url = response.links.get("next", {}).get("url", "")

    def download(self, attachment: Attachment, most: int) -> bytes | None:
        """The file, or None if it has more than `most` bytes."""
        content = bytearray()
        with self._request("GET", attachment.url, redirects=True) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > most:
                    return None
        return bytes(content)

    def update(self, user: int, form: dict[str, str]) -> Submission:
        with self._request("PUT", f"{self._assignment}/submissions/{user}", form) as response:
            return _decoded(response, Submission)

    def _is_home(self, url: str) -> bool:
        there = httpx.URL(url)
        return (there.scheme, there.netloc) == (self._home.scheme, self._home.netloc)

    @contextmanager
    def _request(
        self,
        method: str,
        url: str,
        form: dict[str, str] | None = None,
        tolerate: int = 0,
        redirects: bool = False,  # httpx drops the token from one that leaves the host
    ) -> Iterator[httpx.Response]:
        """Only a throttled request is tried again: any other may have left a comment already."""
        path = url.partition("?")[0]  # the query of a file's address is a secret too
        try:
            headers = {"Authorization": f"Bearer {self._token}"} if self._is_home(url) else {}
            request = self._client.build_request(method, url, data=form, headers=headers)
            for pause in PAUSES:
                sent = self._client.send(request, stream=True, follow_redirects=redirects)
                with closing(sent) as response:
                    status = response.status_code
                    if response.is_success or status == tolerate:
                        yield response
                        return
                    if status != 429 and not (status == 403 and b"Rate Limit" in response.read()):
                        break
                time.sleep(pause)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = type(error).__name__
            raise InputError(f"{path} did not answer ({cause}). It is safe to run again.") from None
        advice = "Check the address and CANVAS_TOKEN" if status < 429 else "It is safe to run again"
        raise InputError(f"{path} answered {status} {response.reason_phrase}. {advice}.")


def _decoded(response: httpx.Response, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(response.read(), type=shape, strict=False)
    except msgspec.DecodeError as error:
        raise InputError(f"{response.url.path} did not answer as Canvas does: {error}.") from None
