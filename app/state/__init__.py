"""What the window holds: the open analysis with its undo, background jobs, projects and preferences."""
