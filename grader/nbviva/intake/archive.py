"""Lists the files of a folder or a zip, without following a link or trusting a name."""

import io
import os
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from nbviva.course.assignment import MB, Limits
from nbviva.errors import InputError

CLUTTER = {"__MACOSX", "__pycache__", "venv", "site-packages", "Thumbs.db", "desktop.ini"}
LINK = "it is a link or a device, and those are never followed"
# All that zipfile raises on a damaged archive.
DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError, ValueError)
UTF8_NAME, ENCRYPTED = 0x800, 0x1


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    size: int = 0
    open: Callable[[], IO[bytes]] = io.BytesIO
    refused: str | None = None  # why it may not be read

    def read(self) -> bytes:
        if self.refused:
            raise InputError(f"`{self.path}` was not read: {self.refused}.")
        try:
            with self.open() as stream:
                return stream.read(self.size + 1)  # so that a lie about the size inflates nothing
        except DAMAGE as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"`{self.path}` cannot be read ({cause}). Hand it in again.") from None


def is_clutter(name: str) -> bool:
    hidden = name.startswith(".") and name != ".." and not name.endswith(".ipynb")
    return hidden or name.startswith("._") or name in CLUTTER


def list_path(path: Path, limits: Limits) -> list[File]:
    """The file at `path`, or the files under it, named from its parent. Stops past the limit."""
    return list(islice(_walk(path), limits.zip_entries + 1))


def _walk(top: Path) -> Iterator[File]:
    waiting = [top]
    while waiting:
        path = waiting.pop()
        name = PurePosixPath(os.fsencode(path.relative_to(top.parent)).decode(errors="replace"))
        try:
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                inside = (child for child in path.iterdir() if not is_clutter(child.name))
                waiting += sorted(inside, reverse=True)
            elif stat.S_ISREG(status.st_mode):
                yield File(name, status.st_size, partial(_open, path))
            else:
                yield File(name, refused=LINK)
        except OSError as error:
            yield File(name, refused=error.strerror)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def open_zip(source: Path | IO[bytes], name: object) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except DAMAGE as error:
        raise InputError(
            f"`{name}` is not a sound zip ({error}). Make or fetch it again."
        ) from None


def list_zip(archive: zipfile.ZipFile) -> Iterator[File]:
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        if not entry.flag_bits & UTF8_NAME:  # macOS writes UTF-8 without saying so
            name = name.encode("cp437", "replace").decode(errors="replace")
        path = PurePosixPath(name.lstrip("/"))
        if path.parts and not name.endswith("/") and not any(map(is_clutter, path.parts)):
            yield File(path, entry.file_size, partial(archive.open, entry), _refusal(entry, name))


def _refusal(entry: zipfile.ZipInfo, name: str) -> str | None:
    parts = name.split("/")
    if ".." in parts or not parts[0] or PureWindowsPath(name).is_absolute():
        return "its path leads out of the zip"
    if any(len(part.encode()) > 255 for part in parts):
        return "its name is too long for a file"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return LINK
    if entry.flag_bits & ENCRYPTED:
        return "it is locked with a password"
    # zipfile cannot bound what the other methods inflate.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is packed by an unusual method, where a zip's ordinary one is needed"
    return None


def unpack(file: File, limits: Limits) -> list[File]:
    """The files in a student's own zip, as if unpacked where it lies."""
    content = file.read()
    # Counted by their signature, since parsing millions of entries would itself do the harm.
    if content.count(b"PK\1\2") > limits.zip_entries:
        raise InputError(f"`{file.path}` has more files than {limits.name('zip_entries')}.")
    files = list_zip(open_zip(io.BytesIO(content), file.path))
    return [replace(inner, path=file.path.parent / inner.path) for inner in files]


def check_limits(files: list[File], limits: Limits) -> None:
    for key, amount, what in (
        ("zip_entries", len(files), "The number of files"),
        ("zip_path_length", max((len(str(f.path)) for f in files), default=0), "A file's path"),
        ("unpacked_mb", sum(f.size for f in files) / MB, "The size of the files"),
    ):
        if amount > getattr(limits, key):
            raise InputError(
                f"{what} is over {limits.name(key)}. Hand in only the notebook and its modules."
            )
