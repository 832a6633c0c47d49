"""Lets code that was written for the student's own computer run in this kernel."""

import builtins
import concurrent.futures
import getpass
import multiprocessing
import threading
from multiprocessing.context import BaseContext
from multiprocessing.pool import ThreadPool
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from IPython.core.error import StdinNotImplementedError

import nbviva


def accommodate() -> None:
    plt.switch_backend(matplotlib.get_backend())
    for owner, name, stand_in in [
        (nbviva, "check", nothing),
        (builtins, "input", no_keyboard),
        (getpass, "getpass", no_keyboard),
        # Whatever window would open there, figures are drawn inline here.
        (matplotlib, "use", nothing),
        (plt, "switch_backend", nothing),
        # Process pools need the machine's shared memory. One thread also keeps chance in order.
        (BaseContext, "Lock", staticmethod(threading.Lock)),
        (BaseContext, "Pool", staticmethod(pool)),
        (multiprocessing, "Pool", pool),
        (concurrent.futures, "ProcessPoolExecutor", executor),
    ]:
        setattr(owner, name, stand_in)


def nothing(*args: object, **options: object) -> None: ...


def no_keyboard(*args: object, **options: object) -> str:
    raise StdinNotImplementedError


def pool(processes: Any = 1, initializer: Any = None, initargs: Any = (), **rest: Any) -> Any:
    return ThreadPool(1, initializer, initargs)


def executor(*args: Any, initializer: Any = None, initargs: Any = (), **rest: Any) -> Any:
    return concurrent.futures.ThreadPoolExecutor(1, initializer=initializer, initargs=initargs)
