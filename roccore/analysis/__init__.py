"""Settings and data to results: the one entry for the window and the command line."""

from roccore.analysis.analyzer import Analyzer
from roccore.analysis.results import Analysis, Notice, OperatingPoint, Result

__all__ = ["Analysis", "Analyzer", "Notice", "OperatingPoint", "Result"]
