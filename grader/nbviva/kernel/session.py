"""Jupyter's messages without their dates, which take longer to parse than a cell takes to run."""

from typing import Any

from jupyter_client.session import Session


class Undated(Session):
    def msg_header(self, msg_type: str) -> dict[str, Any]:
        return super().msg_header(msg_type) | {"date": ""}
