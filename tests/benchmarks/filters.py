"""A change of filter, against a plain analysis of columns that are already loaded."""

from itertools import count

from roccore.analysis import Analyzer
from roccore.settings import File, Settings, Source
from tests.benchmarks.measuring import at_most, race


def filters(inputs):
    file, analyzer = File(str(inputs.file("everything", inputs.large, ".parquet"))), Analyzer(interactive=True)
    serial = count()

    def run(*where):
        # The order of dates has no effect here, but is in every cache key, and so makes each run new work.
        source = Source(file, label="label", scores=("score",), where=where, date_order=str(next(serial)))
        return analyzer.run(Settings((source,))).point

    run("rival>0", "site=north")
    yield "work", "ROC Explorer", "against", "ratio", "target"
    for where in ("rival>=0.3", "site!=north"):
        best, _answers = race({"filter": lambda where=where: run(where), "plain": run})
        yield at_most(f"the filter {where}", best["filter"], "a plain analysis", best["plain"], 1.5)
