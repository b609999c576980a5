"""A curve's cross-validation folds."""

from roccore.analysis.results import Result
from roccore.stats.core.curve import Curve
from roccore.tasks import checkpoint


def fold_curves(result: Result) -> dict[str, Curve]:
    """By the folds' names; empty without a fold column. `Analyzer.run` makes those of the curves on show."""

    def make() -> dict[str, Curve]:
        curves = {}
        for name, sample in result.dataset.folds(result.sample).items():
            checkpoint()
            curve = curves[name] = Curve.build(sample.is_positive, sample.scores, result.direction, **sample.design)
            _kept = curve.auc, curve.few_points  # or the GUI thread would be the first to ask for these
        return curves

    return result.curve.cache.get("folds", make) if result.dataset.source.fold else {}
