from roccore.present.sections.groups import groups
from roccore.present.sections.holdout import holdout
from roccore.present.sections.measures import measures
from roccore.present.sections.pins import pins

__all__ = ["groups", "holdout", "measures", "pins"]
