"""Trained models: fitting, saving and exporting them."""
