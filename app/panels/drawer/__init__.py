"""The drawer under the plot: a tab for each section of the analysis, and for the rows and the working."""
