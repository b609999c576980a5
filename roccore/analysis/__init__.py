"""Settings and data to results: the one entry for the window and the command line."""

from roccore.analysis.analyzer import Analyzer
from roccore.analysis.results import Analysis, Notice, Operating, Result

__all__ = ["Analysis", "Analyzer", "Notice", "Operating", "Result"]
