"""Finds the earlier operation that is to blame for a missing passage."""

from guard import Failure, File, Proposal

from .budget import DiagnosisBudget

# Copying a byte is this many times cheaper than searching one.
_COPIES_A_UNIT = 32


def taken_by(failure: Failure, proposal: Proposal, budget: DiagnosisBudget) -> int | None:
    """Gives the index of the last earlier operation that touched the passage, if the base had it."""
    steps = [(index, step) for index, step in proposal.earlier_steps(failure) if not step.fault]
    passage = (failure.operation.passage or "").encode()
    data = proposal.base.get(failure.operation.path, File()).data
    if not steps or not data or budget.find(data, passage) < 0:
        return None
    culprit = None
    for index, step in steps:
        touched = data
        if edited := step.operation.passage:
            reach = len(passage) - 1
            touched = data[max(step.offset - reach, 0) : step.offset + len(edited.encode()) + reach]
        if budget.find(touched, passage) >= 0:
            culprit = index
        budget.spend(len(data) // _COPIES_A_UNIT)
        data = step.after(data)
    return culprit


def withheld_by(failure: Failure, proposal: Proposal, data: bytes, budget: DiagnosisBudget) -> int | None:
    """Finds the last failed operation that would have written the passage, or its missing part."""
    passage = failure.operation.passage or ""
    for index, step in reversed(proposal.earlier_steps(failure)):
        old, new = step.operation.passage, step.operation.replacement or step.operation.content
        if not step.fault or not new:
            continue
        if budget.find(new, passage) >= 0:
            return index
        if old and budget.find(passage, new) >= 0:
            undone = passage.replace(new, old, 1).encode(errors="surrogatepass")
            if budget.find(data, undone) >= 0:
                return index
    return None
