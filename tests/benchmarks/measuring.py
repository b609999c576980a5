"""Timing turn about, and the wording of a result."""

import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HEADER = ("work", "ROC Explorer", "compared with", "ratio", "target")

# A child's peak memory starts at its parent's size, so a small process stands between the benchmark and the child.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def script(name):
    return shutil.which(name, path=Path(sys.executable).parent)


def race(rivals, rounds=3):
    """The median seconds of each callable, and what each returned. Quick ones are looped for a tenth of a second."""
    answers, loops, times = {}, {}, {name: [] for name in rivals}
    for name, work in rivals.items():
        answers[name] = work()
        start = time.perf_counter()
        work()
        spent = time.perf_counter() - start
        loops[name] = max(1, round(0.1 / spent))
        times[name] += [spent] if spent > 0.1 else []
    for _round in range(rounds):
        for name, work in rivals.items():
            if len(times[name]) < rounds:
                start = time.perf_counter()
                for _loop in range(loops[name]):
                    work()
                times[name].append((time.perf_counter() - start) / loops[name])
    return {name: statistics.median(each) for name, each in times.items()}, answers


@dataclass(frozen=True)
class Run:
    seconds: float
    memory: float
    output: str


def run(command):
    done = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr}")
    return Run(*map(float, done.stderr.split()[-2:]), done.stdout)


def race_processes(*commands, rounds=3):
    """The median time and peak memory of each command."""
    runs = zip(*([run(command) for command in commands] for _round in range(rounds)), strict=True)
    return [
        Run(statistics.median(r.seconds for r in each), statistics.median(r.memory for r in each), each[0].output)
        for each in runs
    ]


def seconds(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1e3:.3g} ms"


def size(value):
    return f"{value / 1e9:.2f} GB" if value >= 1e9 else f"{value / 1e6:.0f} MB"


def times(ratio):
    return f"{ratio:.2f}×" if ratio < 10 else f"{ratio:.0f}×"


def verdict(target, met):
    return target if met else f"{target}: **missed**"


def faster(work, ours, peer, theirs, target):
    ratio = theirs / ours
    return (
        work,
        seconds(ours),
        f"{peer} {seconds(theirs)}",
        f"{times(ratio)} as fast",
        verdict(f"≥ {target}×", ratio >= target),
    )


def at_most(work, ours, other, theirs, target, unit=seconds):
    ratio = ours / theirs
    return work, unit(ours), f"{other} {unit(theirs)}", times(ratio), verdict(f"≤ {target}×", ratio <= target)


def count(rows):
    return f"{rows / 1e6:g}M" if rows >= 1e6 else f"{rows:,}"
