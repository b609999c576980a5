"""The controls that some of the drawer's tabs have beside their tables, and the tab of the working."""
