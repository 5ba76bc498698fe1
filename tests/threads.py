from concurrent.futures import ThreadPoolExecutor


class ThreadPool(ThreadPoolExecutor):
    """Stands in for the worker processes where a test would only be paying for their imports."""

    workers = 1

    def __init__(self):
        super().__init__(self.workers)
        self.submitted = []

    def submit(self, function, *arguments, seconds=None):
        self.submitted.append(function)
        return super().submit(function, *arguments)
