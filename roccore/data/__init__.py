"""From a file to samples: readers give a table, and the question turns it into truth and scores."""
