"""Each format's way to a `RawTable`. Nothing here knows what a class is."""
