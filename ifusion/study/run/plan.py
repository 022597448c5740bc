"""A participant's plan: their condition, the order of their steps, and a seed. It is drawn once, with their id."""

import re
from random import Random
from typing import Any

from ifusion.study.definition.flow import Group, ListedStep, Order, listed_steps
from ifusion.study.definition.study import Study
from ifusion.study.results.bundle import Plan, PlannedStep
from ifusion.study.settings import PARTICIPANT, filled_in
from ifusion.study.steps.base import Step


def participant_number(participant: str) -> int | None:
    """That of an id such as `7`, `P07` or `pilot-007`. A recruitment platform's long id has none."""
    found = re.fullmatch(r"\D*(\d{1,6})", participant, re.ASCII)
    return int(found[1]) if found else None


def latin_square(size: int) -> list[list[int]]:
    """Williams' design: each entry stands in each place, and follows each other, equally often."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) % size for place in range(size)]
    rows = [[(entry + shift) % size for entry in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows


class _Counterbalancer:
    """Reads a number as one digit for each factor, so that consecutive numbers go through every combination."""

    def __init__(self, number: int | None, random: Random) -> None:
        self._rest, self._shift, self._random = None if number is None else number - 1, 0, random

    def level(self, levels: int) -> int:
        if self._rest is None:
            return self._random.randrange(levels)
        self._rest, digit = divmod(self._rest, levels)
        # Shifted by the digits before it, a later factor varies from the first participants on.
        self._shift += digit
        return self._shift % levels

    def order(self, size: int, order: Order) -> list[int]:
        if order == "latin-square":
            rows = latin_square(size)
            return rows[self.level(len(rows))]
        return self._random.sample(range(size), size) if order == "random" else list(range(size))


def draw_plan(study: Study, number: int | None, random: Random) -> Plan:
    """Numbered participants are balanced exactly, and others are drawn at random."""
    seed = random.randrange(10**9)
    balancer, conditions = _Counterbalancer(number, Random(seed)), study.conditions
    between = conditions.between[balancer.level(len(conditions.between))] if conditions.between else ""

    def planned(entry: ListedStep | Group, within: str, suffix: str) -> list[PlannedStep]:
        if isinstance(entry, ListedStep):
            return [PlannedStep(entry.id + suffix, entry.id, within)] if (between, within) in entry.variants else []
        if entry.within == "repeat":
            names = [conditions.within[at] for at in balancer.order(len(conditions.within), entry.order)]
            return [step for name in names for each in entry.members for step in planned(each, name, f".{name}")]
        order = balancer.order(len(entry.members), entry.order)
        names = [within]
        if entry.within == "assign":
            names = [conditions.within[at] for at in balancer.order(len(conditions.within), "latin-square")]
        # Members draw in the file's order, so that each factor has the same digit for everyone.
        name_of = {member: names[place * len(names) // len(order)] for place, member in enumerate(order)}
        members = [planned(each, name_of[at], suffix) for at, each in enumerate(entry.members)]
        return [step for at in order for step in members[at]]

    return Plan(between, tuple(planned(study.flow, "", "")), seed)


def planned_steps(study: Study, plan: Plan, participant: str) -> dict[str, Step[Any]]:
    """By id, as this person gets them. An upgraded plan also names steps that its study lacks, which are left out."""
    listed, steps = {each.id: each.variants for each in listed_steps(study.flow)}, {}
    for each in plan.steps:
        if variant := listed.get(each.listed, {}).get((plan.condition, each.condition)):
            steps[each.id] = filled_in(variant.step, PARTICIPANT, participant)
    return steps
