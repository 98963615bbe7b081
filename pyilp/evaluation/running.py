"""Running trials wherever there is room, with progress, and each warning shown once."""

from collections.abc import Iterable
from contextlib import closing

from pyilp.errors import warn
from pyilp.evaluation.cluster import active_client, on_cluster, through_scheduler
from pyilp.evaluation.cores import on_cores
from pyilp.evaluation.experiment import Experiment, Outcome, distinct_warnings
from pyilp.evaluation.folder import StudyFolder
from pyilp.progress import progress


def run_trials(
    experiment: Experiment,
    *,
    n_jobs: int | None,
    scheduler: str | None = None,
    store: StudyFolder | None = None,
) -> list[Outcome]:
    """Run the trials that `store` does not hold yet, and return all outcomes in the experiment's order."""
    trials = experiment.trials()
    outcomes = {} if store is None else {outcome.trial: outcome for outcome in store.finished()}
    todo = [trial for trial in trials if trial not in outcomes]
    if scheduler is not None and todo:
        source = through_scheduler(experiment, todo, scheduler)
    elif (client := active_client()) is not None:
        source = on_cluster(experiment, todo, client)
    else:
        source = on_cores(experiment, todo, n_jobs)
    with closing(source), progress("training folds", len(todo), "folds") as advance:
        for outcome in source:
            outcomes[outcome.trial] = outcome
            if store is not None:
                store.record(outcome)
            advance(1)
    ordered = [outcomes[trial] for trial in trials]
    for message in warnings_of(ordered):
        warn(message)
    return ordered


def warnings_of(outcomes: Iterable[Outcome]) -> list[str]:
    return distinct_warnings(message for outcome in outcomes for message in outcome.warnings)
