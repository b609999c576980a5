from roccore.present.sections import TABLES
from roccore.present.sections.fixed_rates import fixed_rates

__all__ = ["TABLES", "fixed_rates"]
