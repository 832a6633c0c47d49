"""Why a student's code did not finish, in words that read on from "cell 3" or "f(x)"."""

import re
import signal

from nbviva.course.assignment import Limits

LINE_CUT = "cut the grader's line to the kernel"
OVER = {
    "cell_seconds": "ran longer than",
    "call_seconds": "ran longer than",
    "submission_seconds": "was stopped to keep the notebook within",
    "memory_mb": "needed more memory than",
    "disk_mb": "wrote more to disk than",
    "processes": "started more processes than",
    "reply_mb": "gave a value larger than",
    "reply_depth": "gave a value nested deeper than",
}


class StoppedError(Exception):
    """The code hit a limit, or ended its own process."""

    def __init__(self, cause: str, limit: str = "", *, repeatable: bool = True) -> None:
        super().__init__(cause)
        self.limit, self.repeatable = limit, repeatable

    @classmethod
    def over(cls, key: str, limits: Limits) -> "StoppedError":
        return cls(f"{OVER[key]} {limits.name(key)}", key, repeatable="seconds" not in key)

    @classmethod
    def ended(cls, code: int) -> "StoppedError":
        if code >= 0:
            return cls(f"ended the Python process (exit code {code})")
        name = signal.strsignal(-code) if -code < signal.NSIG else code
        # SIGKILL may have come from outside, when the machine ran out of memory.
        return cls(f"crashed the Python process ({name})", repeatable=code != -9)


def exhausted(kind: str, text: str) -> str | None:
    """The limit that an exception stands for, if any."""
    if kind == "MemoryError" or "Cannot allocate memory" in text:
        return "memory_mb"
    return "disk_mb" if "File too large" in text else None


def raised(kind: str, text: str, limits: Limits) -> str:
    if key := exhausted(kind, text):
        return str(StoppedError.over(key, limits))
    if kind == "StdinNotImplementedError":
        return "asked for input(), and nobody is there to type while it is graded"
    if kind == "SystemExit":
        return "called exit() (SystemExit)"
    # The scratch folder and the addresses of objects differ from run to run. Feedback must not.
    text = re.sub(r"[^\s'\"]*nbviva-\w+[/\\]\w+[/\\]room[/\\]work[/\\]?| at 0x\w+", "", text)
    return f"raised {kind}: {text}".removesuffix(": ").removesuffix(".")
