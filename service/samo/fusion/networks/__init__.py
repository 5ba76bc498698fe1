"""The fusion methods' networks. Importing one loads JAX."""
