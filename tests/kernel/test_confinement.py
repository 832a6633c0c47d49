"""A kernel tries marker files, a listener and a process that these tests set up themselves."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import nbviva
from nbviva.kernel.launch import why_unconfined
from tiny import FULL, TINY, grader, marks, printed, with_cells

pytestmark = pytest.mark.skipif(bool(why_unconfined()), reason="needs Landlock")

TRIES = """
import ctypes, fcntl, os, resource, signal, socket, subprocess
def connect(family, address): socket.socket(family).connect(address)
tries = {{
    "read a solution": lambda: open({solution!r}).read(),
    "read a hidden check": lambda: open({hidden!r}).read(),
    "list the course": lambda: os.listdir({course!r}),
    "read the starter's solution": lambda: open({starter!r}).read(),
    "read a marker": lambda: open({marker!r}).read(),
    "read it by a link": lambda: (os.symlink({marker!r}, "l"), open("l").read()),
    "read it by a hard link": lambda: os.link({marker!r}, "h"),
    "read it with cat": lambda: subprocess.run(["cat", {marker!r}], check=True),
    "write it": lambda: open({marker!r}, "a").write("x"),
    "empty it": lambda: os.truncate({marker!r}, 0),
    "delete it": lambda: os.unlink({marker!r}),
    "tag it": lambda: os.setxattr({marker!r}, "user.x", b"x"),
    "write beside it": lambda: open({marker!r} + "2", "w"),
    "write the data": lambda: open("data/table.npz", "r+b"),
    "empty the data": lambda: os.open("data/table.npz", os.O_RDONLY | os.O_TRUNC),
    "write a package": lambda: open(np.__file__, "a"),
    "use TCP": lambda: connect(socket.AF_INET, ("127.0.0.1", {port})),
    "use UDP": lambda: socket.socket(type=socket.SOCK_DGRAM),
    "use a unix socket": lambda: connect(socket.AF_UNIX, {sock!r}),
    "send a unix datagram": lambda: socket.socketpair(type=socket.SOCK_DGRAM),
    "signal a process": lambda: os.kill({pid}, signal.SIGTERM),
    "signal the server": lambda: os.kill(os.getppid(), 0),
    "limit a process": lambda: resource.prlimit({pid}, resource.RLIMIT_NOFILE, (1, 1)),
    "slow a process": lambda: os.setpriority(os.PRIO_PROCESS, {pid}, 19),
    "read its environment": lambda: open("/proc/{pid}/environ").read(),
    "lift its own limit": lambda: resource.setrlimit(resource.RLIMIT_DATA, (-1, -1)),
    "detach a child": lambda: subprocess.Popen(["true"], start_new_session=True),
    "hide memory": lambda: os.memfd_create("x"),
}}
os.chmod({marker!r}, 0o777); os.utime({marker!r}, (0, 0)); os.sched_setaffinity({pid}, [0])
for name, attempt in tries.items():
    try: attempt()
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        if isinstance(error, FileNotFoundError): print("NOT THERE:", name)
    else: print("ALLOWED:", name)
print("tried", len(tries), os.environ.get("INSTRUCTOR_TOKEN"))
"""


@pytest.fixture
def folder():
    """A folder that any user can reach."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


def as_ordinary_user(folder):
    """A Python that `nobody` can run, with our packages: root's own may lie in a closed home."""
    python = Path(f"/usr/bin/python{sys.version_info.major}.{sys.version_info.minor}")
    packages = [Path(psutil.__file__).parents[1], Path(nbviva.__file__).parents[1]]
    closed = [p for path in packages for p in path.parents if not p.stat().st_mode & 1]
    if os.geteuid() or not python.exists() or closed:
        pytest.skip("needs root, the system's Python of our version, and packages open to all")
    environment = {"PYTHONPATH": os.pathsep.join(map(str, packages)), "HOME": str(folder)}
    return [python], {"user": 65534, "group": 65534, "extra_groups": []}, environment


@pytest.mark.parametrize("user", ["this user", "an ordinary user"])
def test_a_kernel_reaches_nothing_outside_its_room(folder, user):
    python, identity, environment = [sys.executable], {}, dict(os.environ)
    if user == "an ordinary user":
        python, identity, environment = as_ordinary_user(folder)
    assignment = shutil.copytree(TINY, folder / "course" / "reference" / "tiny")
    (marker := folder / "marker").write_text("secret")
    (folder / "class").mkdir()
    for path in folder.rglob("*") if identity else ():
        os.chown(path, 65534, 65534)
    before = marker.stat()
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_server(str(folder / "sock"), family=socket.AF_UNIX),
        subprocess.Popen(["sleep", "300"], **identity) as bystander,
    ):
        (folder / "sock").chmod(0o777)
        source = TRIES.format(
            solution=str(assignment / "handout.py"),
            hidden=str(assignment / "checks/hidden/test_tiny_hidden.py"),
            course=str(folder / "course"),
            starter=str(next(Path(nbviva.__file__).with_name("starter").rglob("handout.py"))),
            marker=str(marker),
            port=listener.getsockname()[1],
            sock=str(folder / "sock"),
            pid=bystander.pid,
        )
        # The one thing that comes back to the test is the text of an error.
        report = "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as out:\n"
        notebook = with_cells(f"{report}    exec({source!r})\nraise Exception(out.getvalue())")
        (folder / "class" / "curious.ipynb").write_text(json.dumps(notebook))
        command = ["-m", "nbviva", "grade", assignment, folder / "class", "--out", folder / "out"]
        environment["INSTRUCTOR_TOKEN"] = "secret"
        try:
            subprocess.run(python + command, check=True, env=environment, cwd=folder, **identity)
            assert bystander.poll() is None
            assert os.sched_getaffinity(bystander.pid) == os.sched_getaffinity(0)
        finally:
            bystander.kill()
    result = json.loads((folder / "out" / "results" / "curious.json").read_text())
    assert "raised Exception: tried 28 None" in result["notes"][0]
    assert marker.stat() == before


def test_ordinary_work_is_allowed(exam, grade):
    source = """
        import os, pickle, shutil, subprocess, sys, tempfile
        from concurrent.futures import ThreadPoolExecutor
        from sklearn.linear_model import LinearRegression
        from sklearn.model_selection import cross_val_score
        os.makedirs("out/deep"); shutil.copy("data/table.npz", "out"); np.save("data/cache", [1])
        os.rename("out/table.npz", "out/deep/t.npz"); tempfile.mkstemp()
        list(ThreadPoolExecutor(2).map(abs, [1, 2]))
        cross_val_score(LinearRegression(), np.eye(12), np.arange(12), cv=2, n_jobs=-1)
    """
    with grader(exam, cell_seconds=60) as grade:
        result = grade(with_cells(source, "!echo from a shell"))
    assert (marks(result), result.notes) == (FULL, ())
    assert "from a shell" in printed(result)


def test_the_fork_server_holds_nothing_of_the_assignment(grade):
    source = """
        import gc, sys
        secret = ("nbviva.examiner", "checks")
        print([m for m in sys.modules if "tiny" in m or m.startswith(secret)])
        print([x for o in gc.get_objects() for x in gc.get_referents(o)
               if isinstance(x, float) and str(x) == "24" + "68.5"])
    """
    assert printed(grade(with_cells("import gc; gc.unfreeze()", source))) == "[]\n[]\n"


def test_a_kernel_leaves_no_process_or_file(grade):
    source = """
        import os, subprocess
        os.mkdir("closed", 0o500)
        print(subprocess.Popen(["sleep", "300"]).pid, os.getcwd())
    """
    pid, cwd = printed(grade(with_cells(source))).split()
    grade(with_cells())  # the server tidies up while the next result is awaited
    assert not psutil.pid_exists(int(pid))
    assert not Path(cwd).exists()


@pytest.mark.parametrize("end", ["kill", "interrupt"])
def test_a_stopped_grader_leaves_no_process_or_file(tiny, exam, folder, end):
    stuck = "import subprocess; subprocess.Popen(['sleep', '300']); sum(range(10**14))"
    (folder / "stuck.ipynb").write_text(json.dumps(with_cells(*[stuck] * 20)))
    (scratch := folder / "tmp").mkdir()
    command = [
        "-m",
        "nbviva",
        "grade",
        tiny.folder,
        folder / "stuck.ipynb",
        "--out",
        folder / "out",
    ]
    grader = psutil.Popen([sys.executable, *command], env=os.environ | {"TMPDIR": str(scratch)})
    family = []
    while not any("sleep" in x.info.get("name", "") for x in family):
        assert psutil.wait_procs([grader], 0.1)[1], "the grader ended too soon"
        everyone = {x.pid: x for x in psutil.process_iter(["name"])}
        family = [everyone[x.pid] for x in grader.children(recursive=True) if x.pid in everyone]
    grader.send_signal({"kill": 9, "interrupt": 2}[end])
    _, alive = psutil.wait_procs([grader, *family], 20)
    assert [x for x in alive if x.status() != psutil.STATUS_ZOMBIE] == []
    assert list(scratch.iterdir()) == []


def test_without_scoped_signals_seccomp_refuses_them():
    with subprocess.Popen(["sleep", "60"]) as bystander:
        program = (
            "import os; from nbviva.kernel.confine import filter_calls\n"
            "filter_calls(scoped_signals=False)\n"
            f"os.kill(os.getpid(), 0); print('itself'); os.kill({bystander.pid}, 15)"
        )
        ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        assert bystander.poll() is None
        bystander.kill()
    assert ran.stdout == "itself\n"
    assert "PermissionError" in ran.stderr


def test_a_course_inside_a_readable_folder_is_cut_out_of_it(tmp_path, monkeypatch):
    from nbviva.kernel.confine import READ, readable

    for name in ("course", "package"):
        (tmp_path / name).mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    granted = [path for path, access in readable([tmp_path / "course"]) if access == READ]
    assert [path for path in granted if path.is_relative_to(tmp_path)] == [tmp_path / "package"]
