"""Describes the plans of a program in English, for `mapengine compile`."""

from collections.abc import Iterator

from ..analysis.stages import split_stages
from ..ir.rules import Rule
from .planner import ListPlan, TablePlan
from .program import Program


def describe_plans(program: Program) -> Iterator[str]:
    """Yield a line for the partitions and for each table, and a few for each list."""
    if program.partition_plan:
        yield (
            f"Each large file of {program.partition_plan.source_name} is a partition, which one worker reads and "
            "converts. Partitions whose rows have a key in common are merged, and converted again."
        )
    else:
        yield "The input is one partition."
    yield from map(_describe_table, program.table_plans)
    for rule, plan in program.list_plans.items():
        yield f"List {rule.label} (line {rule.span.line}):"
        yield from (f"  {line}" for line in _describe_list(rule, plan))


def _describe_table(plan: TablePlan) -> str:
    if plan.prefetch is None:
        return f"Table {plan.name}: built in one process."
    labels = ", ".join(rule.label for rule in plan.prefetch.joins)
    return f"Table {plan.name}: built in one process, while workers read the files of {labels}."


def _describe_list(rule: Rule, plan: ListPlan) -> Iterator[str]:
    if plan.is_streamed:
        yield "streamed: it maps every record of its files, so JSON Lines are split into byte ranges and read once."
    else:
        early_lets = ", ".join(symbol.name for symbol in split_stages(rule).early_lets)
        yield f"planned in one process, which computes {early_lets}." if early_lets else "planned in one process."
        for source_name, keys in plan.decoded_keys.items():
            key_list = "every key" if keys is None else ", ".join(keys)
            yield f"each row decodes {key_list or 'no key'} of {source_name}."
    if plan.global_input:
        yield f"mapped in one process, since each item reads all of {plan.global_input}. A join would avoid that."
    else:
        yield "mapped in workers."
