"""What is known about the elements of an inlined array, and about the columns of a table row."""

from ...ir import nodes
from ...ir.nodes import Node
from ...ir.symbols import Symbol
from ..doc_nodes import (
    BoundElement,
    ColumnValue,
    Disjunction,
    FileListRef,
    FileRef,
    LoopElement,
    RecordListRef,
    RecordRef,
    TermRef,
)


def build_loop_element(iterable: Node) -> Node:
    """Return the node for the current element of a loop over `iterable`."""
    match iterable:
        case RecordListRef(source):
            return RecordRef(source)
        case FileListRef(source):
            return FileRef(source)
        case Disjunction((array, nodes.Literal([]))):
            return build_loop_element(array)
    return LoopElement(iterable)


def unwrap_iterable(iterable: Node) -> Node:
    """Return `iterable` without `enumerate` and an empty fallback, which do not change what a loop visits."""
    match iterable:
        case nodes.Call((array, *_), "enumerate") | Disjunction((array, nodes.Literal([]))):
            return unwrap_iterable(array)
    return iterable


def find_table_columns(node: Node) -> list[Symbol]:
    """Return the columns of `node` if it is an array of table rows, and otherwise an empty list."""
    match node:
        case TermRef(term) if not term.is_single_row:
            return term.columns or find_table_columns(node.expansion)
        case nodes.Projection(base, body=BoundElement()):
            return find_table_columns(base)
        case nodes.Flatten(base) | nodes.Slice(base) | nodes.Subsequence(base) | ColumnValue(base):
            return find_table_columns(base)
    return []


def find_row_columns(node: Node) -> list[Symbol]:
    """Return the columns of `node` if it is one table row, and otherwise an empty list."""
    match node:
        case TermRef(term):
            return term.columns if term.is_single_row else find_row_columns(node.expansion)
        case BoundElement(_, rows) | nodes.Index(rows) | LoopElement(rows):
            return find_table_columns(rows)
    return []
