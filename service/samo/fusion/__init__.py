"""Multi-view fusion methods, as scikit-learn estimators. JAX loads when one is trained or run."""

import lazy_loader

# The names are in __init__.pyi. They wait, so that `samo views` can refuse a slip at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
