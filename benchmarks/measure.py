"""Times commands as a user would run them, and weighs their processes."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

ROOT = Path(__file__).resolve().parents[1]
NBVIVA = Path(sys.executable).with_name("nbviva")
CORES = 2

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of all processes together, shared pages counted once
    own_megabytes: float  # the peak of the first command's own process


def measure(*commands: Command, cwd: Path = ROOT, codes: Sequence[int] = (0,)) -> Cost:
    """Run the commands side by side."""
    log = ROOT / "build" / "bench.log"
    log.parent.mkdir(exist_ok=True)
    peak = own = 0
    with log.open("w") as output:
        start = time.perf_counter()
        running = [
            psutil.Popen([*map(str, command)], cwd=cwd, stdout=output, stderr=output)
            for command in commands
        ]
        for process in running:
            while True:
                with suppress(psutil.TimeoutExpired):
                    code = process.wait(0.5)
                    break
                weights = [weight(x) for x in psutil.Process().children(recursive=True)]
                peak, own = max(peak, sum(weights)), max(own, weight(running[0]))
            if code not in codes:
                raise SystemExit(f"{commands[0]} failed:\n{log.read_text()[-3000:]}")
        return Cost(time.perf_counter() - start, peak / 2**20, own / 2**20)


def weight(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_full_info().pss)
    return 0


def run(*command: object, cwd: Path = ROOT) -> None:
    subprocess.run([*map(str, command)], cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def middle(costs: Sequence[Cost]) -> float:
    return median(cost.seconds for cost in costs)


def print_against(ours: str, costs: dict[str, list[Cost]]) -> None:
    print("| | seconds (range) | peak MB | time ÷ the first's |\n|---|---|---|---|")
    for name, runs in costs.items():
        seconds = [cost.seconds for cost in runs]
        print(
            f"| {name} | {middle(runs):.1f} ({min(seconds):.1f} to {max(seconds):.1f}) "
            f"| {max(cost.megabytes for cost in runs):.0f} "
            f"| {middle(runs) / middle(costs[ours]):.3g} |"
        )
    print(flush=True)
