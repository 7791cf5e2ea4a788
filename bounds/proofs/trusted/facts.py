"""What is known in one step of a proof, and what follows from it."""

from collections.abc import Callable, Iterable, Sequence

from bounds.proofs.trusted.cells import Cell, Reasons
from bounds.proofs.trusted.checker import Checker, Clause, Question, Sign

Lemmas = Sequence[dict[Clause, Reasons]]


class Facts:
    """Clauses that hold. One that belongs to a cell holds for each coordinate of that cell."""

    def __init__(self, checker: Checker, lemmas: Callable[[Cell | None], Lemmas]) -> None:
        self.checker, self.lemmas = checker, lemmas
        self.cells: list[Cell] = []
        self.shared: dict[Clause, Reasons] = {}
        self.wholes: set[str] = set()
        """The unknowns that are whole numbers."""

    def cell_of(self, names: Iterable[str]) -> Cell | None:
        """The cell whose coordinates these unknowns speak of; None if they are ordinary numbers."""
        names = set(names)
        return next((cell for cell in self.cells if cell.own & names and not cell.is_single), None)

    def _context(self, clause: Clause, cell: Cell | None) -> Cell | None:
        if cell and not cell.is_single:
            return cell
        return self.cell_of(name for literal in clause for name in literal.polynomial.names)

    def add(self, clause: Clause, why: Iterable[str] = (), cell: Cell | None = None) -> None:
        if not any(literal.truth for literal in clause):
            cell, clause = self._context(clause, cell), _without_constants(clause)
            (cell.facts if cell else self.shared).setdefault(clause, Reasons(why))

    def sharpened(self, clause: Clause) -> Clause:
        """The same clause, but a whole number that is above 0 is at least 1."""
        return tuple(
            Sign(p.primitive - 1, ">=")
            if relation == ">" and p.names <= self.wholes
            else Sign(p, relation)
            for p, relation in clause
        )

    def proof_of(
        self, goal: Clause, cell: Cell | None = None, *, is_main: bool = False
    ) -> Reasons | None:
        """What the goal follows from; None if it is not proved. In a cell, for each coordinate."""
        if any(literal.truth for literal in goal):
            return Reasons()
        cell, goal = self._context(goal, cell), _without_constants(goal)
        known = self._known(cell)
        if goal in known:
            return known[goal]

        def lemmas() -> list[list[Clause]]:
            groups = self.lemmas(cell)
            for group in groups:
                reasons.update(group)
            return [list(group) for group in groups]

        reasons: dict[Clause, Reasons] = {}
        denial = [self.sharpened(literal.negation) for literal in goal]
        used = self.checker.clauses_used(Question(goal, denial, list(known), lemmas, is_main))
        reasons |= known
        return None if used is None else Reasons().union(*(reasons.get(c, ()) for c in used))

    def learns(self, goal: Sign, cell: Cell | None = None, *, is_main: bool = False) -> bool:
        """Whether the goal is proved. If so, it is known from now on."""
        why = self.proof_of((goal,), cell, is_main=is_main)
        if why is not None:
            self.add((goal,), why, cell)
        return why is not None

    def _known(self, member_of: Cell | None) -> dict[Clause, Reasons]:
        """All that is known, given a coordinate of this cell if there is one."""
        known = list(self.shared.items())
        for cell in self.cells:
            if not cell.is_single:
                known += cell.facts_on_sums(for_a_member=cell is member_of)
        if member_of:
            known += [((Sign(member_of.count - 1, ">="),), Reasons()), *member_of.facts.items()]
        first_reasons: dict[Clause, Reasons] = {}
        for clause, why in known:
            if not any(literal.truth for literal in clause):
                first_reasons.setdefault(clause, why)
        return first_reasons


def _without_constants(clause: Clause) -> Clause:
    """The clause without its false literals."""
    return tuple(literal for literal in clause if literal.truth is None)
