"""Shuts a process in, for good, with Landlock and seccomp. Needs Linux, but no root."""

import ctypes
import errno
import socket
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from os import O_ACCMODE, O_TRUNC, getpid
from pathlib import Path

import landlockpy
import pyseccomp as seccomp
from landlockpy import AccessFS, Ruleset, Scope
from pyseccomp import MASKED_EQ, NE, Arg

import nbviva
from nbviva.kernel.setup import Setup

READ = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
WRITE = ~AccessFS.NONE & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
ON_FILES = AccessFS.READ_FILE | AccessFS.EXECUTE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE

SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts
    /usr/local/share/fonts /usr/share/zoneinfo /usr/share/locale /etc/fonts /etc/ld.so.cache
    /etc/localtime /etc/mime.types /etc/os-release /dev/random /dev/urandom /dev/zero
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup
"""
# Ways out of the process group, ways to other processes, and what outlives a process or holds
# memory that no process is charged for.
REFUSED = """
    connect setsid setpgid setpriority ioprio_set ptrace process_vm_readv process_vm_writev
    process_madvise process_mrelease pidfd_getfd migrate_pages move_pages unshare setns mount
    open_by_handle_at inotify_add_watch fanotify_init bpf perf_event_open userfaultfd syslog
    io_uring_setup io_uring_enter io_uring_register add_key request_key keyctl memfd_create
    memfd_secret shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl
    mq_open mq_unlink truncate sync syncfs
"""
UNSUPPORTED = """
    fallocate setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr getxattr
    lgetxattr listxattr llistxattr
"""
# Landlock does not govern these, and `shutil.copy` needs them to succeed.
IGNORED = "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat"
SCHEDULING = "sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
# Newer than libseccomp may know, and numbered alike on every architecture: openat2, fchmodat2,
# the four *xattrat and file_setattr.
TOO_NEW = (437, 452, 463, 464, 465, 466, 469)
F_SETOWN, F_SETOWN_EX, F_SETLEASE = 8, 15, 1024
FIOSETOWN, SIOCSPGRP = 0x8901, 0x8902
FILE_IOCTLS = (ord("f"), ord("X"), ord("v"), 0x94)  # flags, versions, verity, clones, snapshots
INT = 0xFFFFFFFF  # the system reads an int argument's low half, whatever the high half holds
CAP_DAC_READ_SEARCH = 1 << 2


def readable(secrets: Iterable[Path]) -> list[tuple[Path, AccessFS]]:
    """The interpreter, its packages and the system's libraries, with the secrets cut out."""
    package = Path(nbviva.__file__).parent
    hidden = [path.resolve() for path in [*secrets, package / "starter"]]
    roots = {*map(Path, SYSTEM.split()), *map(Path, filter(None, sys.path)), package}
    roots |= {Path(sysconfig.get_path("scripts")), Path(sys.prefix, "pyvenv.cfg")}
    roots |= {Path(sys.base_prefix, folder) for folder in ("bin", "lib")}

    def around(path: Path) -> Iterator[tuple[Path, AccessFS]]:
        if path in hidden or not path.exists():
            return
        if not any(secret.is_relative_to(path) for secret in hidden):
            yield path, READ
            return
        yield path, AccessFS.READ_DIR
        for child in path.iterdir():
            if not child.is_symlink():
                yield from around(child)

    return [rule for root in {root.resolve() for root in roots} for rule in around(root)]


def confine(setup: Setup, rules: list[tuple[Path, AccessFS]]) -> None:
    Path("/proc/self/oom_score_adj").write_text("1000")  # if memory runs out, this goes first
    own = [
        (Path("/proc/self"), READ),
        (Path("/dev/null"), ON_FILES),
        (Path(setup.data), READ),
        (setup.room, WRITE),
        (setup.sockets, AccessFS.MAKE_SOCK),  # no links here, for the grader to follow
    ]
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as ruleset:
        for path, access in rules + own:
            ruleset.allow_path(path, access if path.is_dir() else access & ON_FILES)
        ruleset.restrict()
    drop_capabilities()
    filter_calls(scoped_signals=landlockpy.abi_version() >= 6)


def filter_calls(*, scoped_signals: bool) -> None:
    calls = system_calls()
    if not scoped_signals:  # before Linux 6.12
        answer(calls, errno.EPERM, SIGNALS, Arg(0, NE, getpid()))
        answer(calls, errno.EPERM, "pidfd_send_signal")
    calls.load()


def drop_capabilities() -> None:
    """Root keeps only its right to read, which Landlock bounds: the packages may be a user's."""
    libc = ctypes.CDLL(None, use_errno=True)
    header, sets = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    libc.capget(header, sets)
    kept = sets[1] & CAP_DAC_READ_SEARCH
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "capset")


def answer(calls: seccomp.SyscallFilter, code: int, names: str, *conditions: Arg) -> None:
    for name in names.split():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            calls.add_rule(seccomp.ERRNO(code), name, *conditions)


@cache
def system_calls() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    answer(calls, errno.EPERM, REFUSED)
    answer(calls, errno.EOPNOTSUPP, UNSUPPORTED)
    answer(calls, 0, IGNORED)
    answer(calls, errno.EPERM, "prlimit64", Arg(0, NE, 0))
    answer(calls, 0, SCHEDULING)  # zmq aborts if it is refused this for its own threads
    for number in TOO_NEW:
        calls.add_rule(seccomp.ERRNO(errno.ENOSYS), number)
    # zmq aborts on any other refusal. A datagram socket could send without connecting.
    answer(calls, errno.EOPNOTSUPP, "socket socketpair", Arg(0, NE, socket.AF_UNIX))
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        answer(calls, errno.EOPNOTSUPP, "socket socketpair", Arg(1, MASKED_EQ, 0xF, kind))
    for command in (F_SETOWN, F_SETOWN_EX, F_SETLEASE):
        answer(calls, errno.EPERM, "fcntl", Arg(1, MASKED_EQ, INT, command))
    for request in (FIOSETOWN, SIOCSPGRP):
        answer(calls, errno.EPERM, "ioctl", Arg(1, MASKED_EQ, INT, request))
    for family in FILE_IOCTLS:
        answer(calls, errno.ENOTTY, "ioctl", Arg(1, MASKED_EQ, 0xFF00, family << 8))
    # Before Linux 6.2, Landlock lets a file be emptied by opening it without write access.
    for name, flags in (("open", 1), ("openat", 2)):
        for mode in (0, O_ACCMODE):
            answer(
                calls,
                errno.EACCES,
                name,
                Arg(flags, MASKED_EQ, O_ACCMODE | O_TRUNC, mode | O_TRUNC),
            )
    return calls
