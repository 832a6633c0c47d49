"""Files by their relative paths: read, zipped, and written whole or not at all."""

import io
import secrets
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

Files = dict[str, bytes]  # by relative POSIX path


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a kill or a full disk leaves no half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_all(files: Files, folder: Path) -> None:
    for name, content in files.items():
        write_whole(folder / name, content)


def files_under(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        for file in path.rglob("*") if path.is_dir() else [path]:
            if file.is_file() and "__pycache__" not in file.parts:
                yield file


def files_in(folder: Path, prefix: str = "", only: Iterable[Path] | None = None) -> Files:
    paths = files_under([folder] if only is None else only)
    return {prefix + path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def zipped(files: Files) -> bytes:
    """The same files always give the same bytes. Scripts are executable."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if files[name].startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()
