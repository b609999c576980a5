"""Settings that no data could satisfy, refused before any file is read."""

from roccore.analysis.requirements import Requirement
from roccore.errors import InputError, WayOut
from roccore.i18n import _
from roccore.settings import Settings
from roccore.stats.inference.resampling import MOST_RESAMPLES
from roccore.stats.operating.cutoffs import check_costs, parse_rule

FEWEST_RESAMPLES = 100
MOST_SEED = 2**32 - 1


def check(settings: Settings) -> None:
    methods, partial = settings.methods, settings.partial
    parse_rule(settings.cutoff)
    check_costs(settings.costs)
    for text in settings.requirements:
        Requirement.parse(text)
    if not settings.sources:
        raise InputError(_("There is no file to analyse."))
    if not 0.5 <= methods.level < 1:
        raise InputError(
            _("The confidence level must be at least 0.5 and below 1."), ways_out=[WayOut("level", "0.95")]
        )
    if not FEWEST_RESAMPLES <= methods.resamples <= MOST_RESAMPLES:
        message = _("The number of resamples must be from {fewest:,} to {most:,}.")
        raise InputError(message.format(fewest=FEWEST_RESAMPLES, most=MOST_RESAMPLES))
    if not 0 <= methods.seed <= MOST_SEED:
        raise InputError(_("The seed must be a whole number from 0 to {most:,}.").format(most=MOST_SEED))
    if partial and not 0 <= partial.low < partial.high <= 1:
        message = _("The range of a partial AUC must run from a lower to a higher share, both from 0 to 1.")
        raise InputError(message, ways_out=[WayOut("partial", f"{partial.focus}=0.8,1")])
