"""The parts of a described figure: layers, scales, colours, and the places of labels and legends."""
