"""The selective ensemble applied to the candidates: training, its record, and advice."""
