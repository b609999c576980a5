"""Prints the bundles' sizes, and their start-up times against those of the installed package. Linux only."""

import statistics
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import enter

_ROUNDS = 7


def main() -> None:
    enter("bundle", "PyInstaller")

    from installation import Installation, in_folder
    from product import DIST, FOLDER, RELEASE
    from screen import running, until, virtual_screen

    from roccore.resources import resource

    for path in sorted(DIST.glob(f"{RELEASE}*")):
        print(f"{path.name}: {path.stat().st_size / 1e6:.0f} MB")
    sample = resource("samples", "breast-cancer.csv")
    with TemporaryDirectory() as scratch, virtual_screen() as screen:
        bundle = in_folder(FOLDER, Path(scratch, "bundle"))
        package = in_folder(Path(sysconfig.get_path("scripts")), Path(scratch, "package"))

        def window(installed: Installation) -> None:
            with running(installed.open_window(screen.display, str(sample))):
                screen.wait_for(sample.name)

        def seconds(work: Callable[[Installation], object], installed: Installation) -> float:
            until("the last window to go", lambda: not screen.focus())
            start = time.perf_counter()
            work(installed)
            return time.perf_counter() - start

        tasks: dict[str, Callable[[Installation], object]] = {
            "roc-explorer FILE, until the window has the file": window,
            "roccore analyze FILE --json": lambda installed: installed.analyze(str(sample), "--json"),
        }
        for name, work in tasks.items():
            # They take turns, so that both meet the same load. The first round only fills the caches.
            rounds = [(seconds(work, bundle), seconds(work, package)) for _round in range(1 + _ROUNDS)][1:]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            print(f"{name}: bundle {ours:.2f} s, installed {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
