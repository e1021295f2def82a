"""The public functions: the only place where the stages are wired together."""

from reliprobe.api.auditing import audit as audit
from reliprobe.api.loading import load_tasks as load_tasks
from reliprobe.api.perturbing import perturb as perturb
from reliprobe.api.result import Result as Result
from reliprobe.api.result import score as score
from reliprobe.core.answer import Answer as Answer
from reliprobe.core.answer import Reply as Reply
from reliprobe.core.errors import UsageError as UsageError
from reliprobe.core.model import Capabilities as Capabilities
from reliprobe.core.model import Model as Model
from reliprobe.core.request import Request as Request
from reliprobe.core.task import Task as Task
