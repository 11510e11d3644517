"""The kinds of table. Each is one file here, which ends by naming its `TASK`."""

from importlib import import_module
from pkgutil import iter_modules

from .conversations import TASK as CONVERSATIONS
from .mentions import TASK as MENTIONS
from .replies import TASK as REPLIES
from .task import Result, Task
from .texts import TASK as TEXTS
from .turns import TASK as TURNS

__all__ = ["CONVERSATIONS", "MENTIONS", "REPLIES", "TASKS", "TEXTS", "TURNS", "Result", "Task"]

_MODULES = [import_module(f".{module.name}", __name__) for module in iter_modules(__path__)]
TASKS: list[Task] = [module.TASK for module in _MODULES if hasattr(module, "TASK")]
