"""Each task by name."""

from samo.tables.options import TaskName
from samo.tasks.classification import CLASSIFICATION
from samo.tasks.regression import REGRESSION
from samo.tasks.task import Task

TASKS: dict[TaskName, Task] = {"classification": CLASSIFICATION, "regression": REGRESSION}
