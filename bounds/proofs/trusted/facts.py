"""What is known in one step of a proof, and what follows from it."""

from collections.abc import Callable, Iterable, Sequence

from bounds.proofs.trusted.cells import Cell, Reasons
from bounds.proofs.trusted.checker import Checker, Clause, Question, SignLiteral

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
        """The cell at whose coordinates these unknowns vary; None if they are ordinary numbers."""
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
        """The clause with p > 0 strengthened to p >= 1, wherever p is a whole number."""
        return tuple(
            SignLiteral(p.primitive - 1, ">=")
            if relation == ">" and p.names <= self.wholes
            else SignLiteral(p, relation)
            for p, relation in clause
        )

    def proof_of(
        self, goal: Clause, cell: Cell | None = None, *, is_main: bool = False
    ) -> Reasons | None:
        """The reasons why the goal holds, at each coordinate of a given cell; None if unproved."""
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

    def establishes(
        self, goal: SignLiteral, cell: Cell | None = None, *, is_main: bool = False
    ) -> bool:
        """Try to prove the goal, and say whether that worked. If so, it is known from now on."""
        why = self.proof_of((goal,), cell, is_main=is_main)
        if why is not None:
            self.add((goal,), why, cell)
        return why is not None

    def _known(self, within: Cell | None) -> dict[Clause, Reasons]:
        """The known clauses; with a cell, also those about an arbitrary coordinate within it."""
        known = list(self.shared.items())
        for cell in self.cells:
            if not cell.is_single:
                known += cell.facts_on_sums(for_one_coordinate=cell is within)
        if within:
            known += [((SignLiteral(within.count - 1, ">="),), Reasons()), *within.facts.items()]
        first_reasons: dict[Clause, Reasons] = {}
        for clause, why in known:
            if not any(literal.truth for literal in clause):
                first_reasons.setdefault(clause, why)
        return first_reasons


def _without_constants(clause: Clause) -> Clause:
    """The clause without its false literals."""
    return tuple(literal for literal in clause if literal.truth is None)
