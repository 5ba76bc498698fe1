"""Networks and their one training loop. Importing a module here imports JAX."""
