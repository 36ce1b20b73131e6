"""Writes a chain of path steps in the compact form `a.b[].c`."""

from ...ir import nodes
from ...ir.nodes import TRUE, Node
from ...runtime.paths import quote_key
from ..doc_nodes import LoopElement, is_bound_element


def format_slice(bounds: nodes.SliceBounds) -> str:
    text = ":".join("" if bound is None else str(bound) for bound in bounds)
    return f"[{text.removesuffix(':')}]"


def split_path_suffix(node: Node) -> tuple[Node, str]:
    """Split `node` into a root and the steps that follow it, such as ".a[].b".

    The steps start with a key. They are empty, and the root is `node`, if it has no compact form.
    """
    if isinstance(node, nodes.Field):
        root, steps = split_path_suffix(node.base)
        return root, f"{steps}.{quote_key(node.key)}"
    last_step = _format_collection_step(node)
    if last_step is not None:
        root, steps = split_path_suffix(node.children[0])
        if steps:
            return root, steps + last_step
    return node, ""


def _format_collection_step(node: Node) -> str | None:
    """Return the text of a step into an array or into all members, or None if `node` has no compact form."""
    match node:
        # After `a[].b`, an index or a slice would seem to apply to each `b`, and not to the collected array.
        case nodes.Index(base, index) if not _is_collected(base):
            return f"[{index}]"
        case nodes.Slice(base, bounds) | nodes.Subsequence(base, bounds) if not _is_collected(base):
            return format_slice(bounds)
        case nodes.MemberValues():
            return ".*"
        case LoopElement(base) | nodes.Flatten(base):
            return "" if isinstance(base, nodes.MemberValues) else "[]"
        case nodes.Projection(base, condition, body, element) if condition == TRUE:
            root, steps = split_path_suffix(body)
            if is_bound_element(root, element):
                return steps if isinstance(base, nodes.Flatten | nodes.MemberValues) else f"[]{steps}"
    return None


def _is_collected(node: Node) -> bool:
    return isinstance(node, nodes.Projection | nodes.Flatten | nodes.MemberValues)
