"""The part of Jupyter's protocol that nbclient needs: a request to run a cell, and its outputs."""

import os
import threading
from pathlib import Path
from typing import Any

import zmq

from nbviva.kernel.session import Undated


class Guarded(Undated):
    """A zmq socket breaks if two threads use it at once, or a fork of its process does."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.turn = threading.RLock()

    def send(self, *args: Any, **options: Any) -> Any:
        if os.getpid() == self.pid:
            with self.turn:
                super().send(*args, **options)


class Jupyter:
    def __init__(self, shell: Any, folder: Path | None) -> None:
        """Listens in `folder`, which nobody else can reach, or else on loopback behind a key."""
        self.shell, context = shell, zmq.Context()
        self.session = Guarded(key=b"") if folder else Guarded()
        self.requests, self.outputs = context.socket(zmq.ROUTER), context.socket(zmq.XPUB)
        self.outputs.setsockopt(zmq.XPUB_NODROP, 1)
        self.address: dict[str, Any] = {
            "transport": "ipc" if folder else "tcp",
            "ip": str(folder / "k") if folder else "127.0.0.1",
            "key": self.session.key.decode(),
            "shell_port": 1,
            "iopub_port": 2,
        }
        for port, socket in {"shell_port": self.requests, "iopub_port": self.outputs}.items():
            if folder:
                socket.bind(f"ipc://{folder}/k-{self.address[port]}")
            else:
                self.address[port] = socket.bind_to_random_port("tcp://127.0.0.1")
        for publisher in (shell.displayhook, shell.display_pub):
            publisher.session, publisher.pub_socket = self.session, self.outputs
        shell.kernel = self  # by which libraries tell that they are in a notebook
        self.subscribed = False

    def run_cell(self) -> None:
        sender, request = self.session.recv(self.requests, mode=0)
        assert request
        if not self.subscribed:  # output before that would be lost
            self.subscribed = bool(self.outputs.recv())
        self.shell.set_parent(request)
        self.shell.run_cell(request["content"]["code"], store_history=True)
        self.session.send(self.outputs, "status", {"execution_state": "idle"}, request)
        self.session.send(self.requests, "execute_reply", {"status": "ok"}, request, sender)
