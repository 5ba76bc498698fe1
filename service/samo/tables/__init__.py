"""From a file or a DataFrame to a clean `Dataset`, with a report on every column."""
