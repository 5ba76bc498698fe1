"""What the cells of one column mean: numbers, dates or categories."""
