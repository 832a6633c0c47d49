"""Serves the marking pages on loopback, behind a token, and keeps the reports up to date."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Flask, Response
from waitress.server import create_server
from waitress.wasyncore import close_all
from werkzeug.exceptions import Forbidden
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from nbviva.course.handout import Handout
from nbviva.errors import InputError
from nbviva.gradebook.book import Gradebook
from nbviva.reports.folder import write_reports
from nbviva.review.tray import Tray
from nbviva.review.views import Views

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}
QUIET_SECONDS = 1.0  # after the last decision, before the reports are written
MAX_FORM_BYTES = 500_000


def create_app(tray: Tray, handout: Handout, marker: str, token: str) -> DispatcherMiddleware:
    """The token leads every path. A cookie would also be sent to the machine's other ports."""
    app = Flask("nbviva.review", root_path=str(Path(__file__).parent))
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES
    views = Views(tray, handout, marker)
    for path, view in {"/": views.overview, "/mark": views.mark, "/student": views.student}.items():
        app.add_url_rule(path, view_func=view, methods=["GET", "POST"])
    app.register_error_handler(InputError, views.refusal)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    stranger = Forbidden("Use the whole address that `nbviva review` printed.")
    return DispatcherMiddleware(stranger, {f"/{token}": app})


@contextmanager
def serving(book: Gradebook, handout: Handout, marker: str, port: int = 0) -> Iterator[str]:
    """Serve until the block ends, and give it the address."""
    tray, token, stopping = Tray(book), secrets.token_urlsafe(24), threading.Event()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    sockets: dict[int, Any] = {}
    try:
        server: Any = create_server(
            create_app(tray, handout, marker, token), sockets, host="127.0.0.1", port=port
        )
    except OSError as error:
        raise InputError(f"Port {port}: {error.strerror}. Choose another --port.") from None
    threads = [
        threading.Thread(target=server.run, daemon=True),
        threading.Thread(target=_keep_reports, args=(tray, stopping), daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield f"http://127.0.0.1:{server.effective_port}/{token}/"
    finally:
        stopping.set()
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: close_all(sockets))  # on the thread that polls them
        for thread in threads:
            thread.join()
        write_reports(book, book.folder)


def _keep_reports(tray: Tray, stopping: threading.Event) -> None:
    written = last = tray.changed_at()
    while not stopping.wait(QUIET_SECONDS):
        if written != (now := tray.changed_at()) == last:
            written = now
            try:
                write_reports(tray.book, tray.book.folder)
            except (InputError, OSError) as error:  # such as grades.csv being open in Excel
                logging.warning("The marks are saved, but the reports are behind: %s", error)
        last = now
