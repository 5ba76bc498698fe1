"""The paper's 150 meta-features, equal to pymfe's."""
