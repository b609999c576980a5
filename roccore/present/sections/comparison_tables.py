from roccore.present.sections.comparisons import comparisons
from roccore.present.sections.mcnemar import mcnemar
from roccore.present.sections.multiclass import multiclass

__all__ = ["comparisons", "mcnemar", "multiclass"]
