from roccore.present.sections.calibration import calibration
from roccore.present.sections.summary import area, summary
from roccore.present.sections.validation import rule_validation

__all__ = ["area", "calibration", "rule_validation", "summary"]
