import pytest


@pytest.fixture(scope="module", autouse=True)
def _quick_compilation():
    """These networks are so small that optimising their code costs more than running it."""
    import jax

    jax.config.update("jax_disable_most_optimizations", True)
    yield
    jax.config.update("jax_disable_most_optimizations", False)
