"""The main window and what surrounds the panels: menus, bars, the welcome page, theme and language."""
