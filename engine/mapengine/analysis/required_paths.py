"""Finds the paths that an expression needs in the values of its free symbols, for projection pushdown."""

from collections.abc import Iterable

from ..functions.dataflow import FunctionDataflow, Operation
from ..functions.registry import get_function
from ..ir import nodes
from ..ir.rules import Expression
from ..ir.sources import MigrationRule
from ..ir.symbols import Symbol
from ..runtime.paths import (
    ANY_KEY,
    EACH_ELEMENT,
    WHOLE_VALUE,
    FieldPath,
    PathTree,
    build_path_tree,
    merge_path_trees,
)

RequiredPaths = dict[Symbol, PathTree]


def find_required_paths(node: nodes.Node, result_paths: PathTree = WHOLE_VALUE) -> RequiredPaths:
    """Return the paths needed in each free symbol of `node`, so that its value is correct at `result_paths`.

    For `a.b || c` and the result paths `{"x": True}`, it returns `{a: {"b": {"x": True}}, c: {"x": True}}`.
    """
    match node:
        case nodes.Reference(symbol):
            return {symbol: result_paths}
        case nodes.Field(base, key):
            return find_required_paths(base, {key: result_paths})
        case nodes.Or() | nodes.And() | nodes.Lenient():
            return _find_operand_paths(node.children, result_paths)
        case nodes.Binding(subject, body, symbol) | nodes.NullGuard(subject, body, symbol):
            body_paths = find_required_paths(body, result_paths)
            subject_paths = find_required_paths(subject, body_paths.pop(symbol, {}))
            return _merge_required_paths([subject_paths, body_paths])
        case nodes.ObjectConstructor(members, keys) if result_paths is not WHOLE_VALUE:
            member_paths = [result_paths.get(key, result_paths.get(ANY_KEY, {})) for key in keys]
            return _merge_required_paths(map(find_required_paths, members, member_paths))
        case nodes.Call(arguments, function_name):
            argument_paths = _find_argument_paths(get_function(function_name).dataflow, arguments, result_paths)
            return _find_operand_paths(arguments, argument_paths)
    required_paths = _find_operand_paths(node.children, WHOLE_VALUE)
    for symbol in _get_bound_symbols(node):
        required_paths.pop(symbol, None)
    return required_paths


def _find_operand_paths(operands: Iterable[nodes.Node], result_paths: PathTree) -> RequiredPaths:
    return _merge_required_paths(find_required_paths(operand, result_paths) for operand in operands)


def _find_argument_paths(
    dataflow: FunctionDataflow, arguments: tuple[nodes.Node, ...], result_paths: PathTree
) -> PathTree:
    """Return the paths that a function needs in each of `arguments`, so that it is correct at `result_paths`."""
    match dataflow.operation:
        case Operation.MERGE:
            return result_paths
        case Operation.GET_FILE | Operation.GET_MODIFICATION_TIME:
            return {}
        case Operation.RESTRUCTURE if len(arguments) == 1:
            for step in dataflow.result_path:
                if result_paths is WHOLE_VALUE or ANY_KEY in result_paths:
                    return WHOLE_VALUE
                result_paths = result_paths.get(step, {})
            return build_path_tree([(dataflow.argument_path, result_paths)])
    return WHOLE_VALUE


def _get_bound_symbols(node: nodes.Node) -> tuple[Symbol, ...]:
    match node:
        case nodes.Projection(element=symbol) | nodes.Lambda(parameter=symbol):
            return (symbol,)
        case nodes.TemplateLoop(element=element, loop=loop):
            return element, loop
    return ()


def _merge_required_paths(operand_paths: Iterable[RequiredPaths]) -> RequiredPaths:
    merged: RequiredPaths = {}
    for required_paths in operand_paths:
        for symbol, tree in required_paths.items():
            merged[symbol] = merge_path_trees(merged.get(symbol, {}), tree)
    return merged


def find_used_fields(expressions: Iterable[Expression]) -> dict[Symbol, set[str] | None]:
    """Return the top-level keys that `expressions` need in each free symbol, or None if they need its whole value."""
    required_paths = _find_operand_paths((expression.node for expression in expressions), WHOLE_VALUE)
    return {symbol: _get_named_keys(tree) for symbol, tree in required_paths.items()}


def _get_named_keys(tree: PathTree) -> set[str] | None:
    if tree is WHOLE_VALUE or ANY_KEY in tree or EACH_ELEMENT in tree:
        return None
    return set(tree)


def find_migration_paths(rule: MigrationRule) -> list[FieldPath]:
    """Return the paths that a `formerly` rule reads in a record. An empty path is the whole record."""
    paths = [rule.path, rule.old_path] if rule.old_path else [rule.path]
    keys = find_used_fields(filter(None, [rule.when, rule.computed])).get(rule.record, set())
    if keys is None:
        return [*paths, ()]
    return [*paths, *((key,) for key in sorted(keys))]


def find_required_file_paths(records: nodes.Node | None, record_paths: PathTree) -> PathTree:
    """Return the paths needed in a file, so that the records that `records` selects from it have `record_paths`."""
    # The selection is either one record or an array of records.
    selection_paths = merge_path_trees(record_paths, {EACH_ELEMENT: record_paths})
    if records is None or selection_paths is WHOLE_VALUE:
        return selection_paths
    # The only free symbol of `records` is the file's content.
    return next(iter(find_required_paths(records, selection_paths).values()), {})
