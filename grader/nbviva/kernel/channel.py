"""Whole messages over a socket, whose other end may die, stall or lie."""

import socket
import struct
from collections.abc import Callable

SIZE = struct.Struct("!Q")
PATIENCE = 0.05  # seconds between looks at whether the other end still lives


class TooLargeError(Exception):
    pass


class Channel:
    """Raises EOFError once the other end has gone."""

    def __init__(self, sock: socket.socket, alive: Callable[[], bool] | None = None) -> None:
        self.sock, self.alive = sock, alive
        sock.settimeout(PATIENCE if alive else None)

    def send(self, message: bytes) -> None:
        self.move(self.sock.send, SIZE.pack(len(message)) + message)

    def receive(self, most: float = float("inf")) -> bytearray:
        self.move(self.sock.recv_into, header := bytearray(SIZE.size))
        (size,) = SIZE.unpack(header)
        if size > most:
            raise TooLargeError
        self.move(self.sock.recv_into, message := bytearray(size))
        return message

    def hand_over(self, other: socket.socket) -> None:
        self.move(lambda rest: socket.send_fds(self.sock, [rest], [other.fileno()]), b"+")

    def take_over(self) -> socket.socket:
        _, descriptors, _, _ = socket.recv_fds(self.sock, 1, 1)
        if not descriptors:
            raise EOFError
        return socket.socket(fileno=descriptors[0])

    def move(self, step: Callable[[memoryview], int], buffer: bytes | bytearray) -> None:
        rest = memoryview(buffer)
        while rest:
            try:
                moved = step(rest)
            except TimeoutError:
                if self.alive and self.alive():
                    continue
                moved = 0
            except OSError:
                moved = 0
            if not moved:
                raise EOFError
            rest = rest[moved:]
