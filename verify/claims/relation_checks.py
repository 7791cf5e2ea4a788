"""Refusing relations that have no meaning in their game, and normalising the others."""

from dataclasses import replace

from bounds.exact.comparison import compare
from bounds.formulas.evaluation import constant
from bounds.formulas.functions import OPERATIONS
from bounds.formulas.relations import Link
from verify.claims.namespace import ClaimScope


def without_order(relation: list[Link]) -> tuple[list[Link], bool]:
    """The relation with `a <= O(b)` rewritten as `a <= b`, and whether it had that form."""
    link = relation[0].mirrored() if relation[0].left.value == "O" else relation[0]
    order = link.right
    is_order = (order.kind, order.value, len(order.children)) == ("call", "O", 1)
    if len(relation) > 1 or not is_order or link.relation not in ("<=", "<", "=="):
        return relation, False
    return [replace(link, relation="<=", right=order.children[0])], True


def vetted(links: list[Link], scope: ClaimScope, *, asymptotic: bool) -> list[Link]:
    """The links, ready to be judged. Raises ValueError for a relation that has no meaning."""
    bare, suprema = set(scope.quantities), set(scope.suprema)
    measured = bare | suprema
    if bare and not any(link.names & measured for link in links):
        raise ValueError(
            "it mentions nothing that the game measures, so the learner plays no part. "
            f"The game measures: {', '.join(sorted(bare - set(scope.definitions)))}"
        )
    for link in links:
        if link.names & suprema and link.names & bare:
            raise ValueError(
                f"`{link.text}` mixes worst(...), which is one number, "
                "with a quantity that has a value in each run"
            )
    if not asymptotic:
        return [_as_an_upper_bound(_with_whole_sizes(link, scope), scope) for link in links]
    names = links[0].names & measured
    if links[0].right.names & measured:
        raise ValueError("O(...) may hold only parameters")
    if len(names) > 1:
        raise ValueError("what `measure` names, or O(...) bounds, may use only one quantity")
    if names and links[0].strain(min(names)) != 1:
        raise ValueError("what O(...) bounds, or `measure` names, must rise with its quantity")
    return links


def require_a_constant_to_fit(links: list[Link], scope: ClaimScope, name: str) -> None:
    link, *others = links
    if others or link.relation not in ("<=", ">="):
        raise ValueError("`fit` needs one relation, with <= or >=")
    if name in scope.quantities or name not in link.names:
        raise ValueError(f"to fit `{name}`, the claim must have it as an unknown constant")
    if link.strain(name) == 1:
        raise ValueError(
            f"`fit` finds the least `{name}`, so the claim must get easier as it rises"
        )
    for quantity in link.names & {*scope.quantities, *scope.suprema}:
        if scope.quantities[scope.quantity_of(quantity)].is_a_size:
            raise ValueError("a sample size cannot be fitted; O(...) estimates its constant")


def _as_an_upper_bound(link: Link, scope: ClaimScope) -> Link:
    """The link with `count == 0` as `count <= 0`, which a search can maximise."""
    count = scope.quantities.get(link.left.value) if link.left.kind == "name" else None
    is_none = link.relation == "==" and link.right.kind == "constant" and link.right.value == 0
    return replace(link, relation="<=") if count and count.counts and is_none else link


def _with_whole_sizes(link: Link, scope: ClaimScope) -> Link:
    """The link with a bound on a sample size rounded up: `samples <= B` means ceil(B)."""
    sizes = {name for name, quantity in scope.quantities.items() if quantity.is_a_size}
    name = next((n for n in link.names if scope.quantity_of(n) in sizes), None)
    if name is None:
        return link
    link = link.mirrored() if link.right.value == name else link
    measured = {*scope.quantities, *scope.suprema}
    is_alone = link.left.value == name and not link.right.names & measured
    if not is_alone or (name in sizes and link.relation[0] != "<"):
        size = scope.quantity_of(name)
        raise ValueError(
            f"write `{size} <= B`, or compare worst({size}) with a number, not `{link.text}`"
        )
    if name not in sizes or link.right.kind != "constant":
        return link
    whole = OPERATIONS["ceil"].exactly(link.right.value)
    relation = link.relation if compare(whole, link.right.value) == 0 else "<="
    return replace(link, relation=relation, right=constant(whole, link.right))
