"""Opening and loading the model that a game needs, if it needs one."""

from narrator.cli.common import err, open_cli_model
from narrator.models import Model
from narrator.table import Plan
from narrator.table.computers import Computers


def model_for(plan: Plan, model: str | None, base_url: str | None, *, sends: str) -> Model | None:
    return None if plan.setup.game == "pizza" else open_cli_model(model, base_url, sends=sends)


def wake(plan: Plan, model: Model | None) -> None:
    computers = Computers(model)
    if computers.downloads(plan):
        computers.prepare(plan)  # it asks, and draws a bar of its own
    else:
        with err.status("Waking the storytellers…"):
            computers.prepare(plan)
