"""The options that the commands share. `table` lists them; a file for each topic holds their rows."""
