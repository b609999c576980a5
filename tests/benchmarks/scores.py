"""Several scores with their paired tests, and the memory that a second score, weights and clusters take."""

import json

from tests.benchmarks.commands import analyze, polars_script
from tests.benchmarks.measuring import HEADER, at_most, count, faster, race_processes, size, verdict

PEER = "polars + rapidstats"
TWENTY = ["--score=score", *(f"--score=score{number}" for number in range(2, 21))]
BYTES_A_ROW = {
    "sampling weights": ("--weight weight", 40),
    "two scores": ("--score score --score rival", 40),
    "clusters of five rows": ("--cluster patient", 50),
}


def scores(inputs):
    yield HEADER
    for rows, rounds in ((100_000, 3), (inputs.large // 10, 3), (inputs.large, 1)):
        path, work = inputs.file("20 scores", rows), f"20 scores and their 190 paired tests, {count(rows)} rows"
        commands = analyze(path, *TWENTY), polars_script(path, "20 scores")
        ours, peer = race_processes(*commands, rounds=rounds)
        found = json.loads(ours.output)
        aucs = zip(found["curves"], peer.output.splitlines(), strict=True)
        assert all(abs(curve["auc"] - float(line.split()[0])) < 1e-7 for curve, line in aucs)
        assert len(found["comparisons"]) == 190
        yield faster(work, ours.seconds, f"{PEER}, without tests", peer.seconds, 3)
        yield at_most("the same, peak memory", ours.memory, PEER, peer.memory, 1, size)
    paths = [inputs.file("everything", rows, ".parquet") for rows in (1000, inputs.large)]
    for name, (options, most) in BYTES_A_ROW.items():
        small, large = race_processes(*(analyze(path, *options.split()) for path in paths), rounds=1)
        whole, added = large.memory / inputs.large, (large.memory - small.memory) / inputs.large
        yield (
            f"{name}, peak memory at {count(inputs.large)} rows",
            size(large.memory),
            f"1,000 rows {size(small.memory)}",
            f"{whole:.0f} bytes a row in all, {added:.0f} beyond the small run",
            verdict(f"≤ {most} in all", whole <= most),
        )
