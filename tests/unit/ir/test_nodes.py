import typing

import pytest

from mapengine.ir import nodes
from mapengine.ir.symbols import Symbol

NODE_CLASSES = [node_class for node_class in nodes.Node.__subclasses__() if node_class.__module__ == nodes.__name__]


@pytest.mark.parametrize("node_class", NODE_CLASSES)
def test_children_are_all_node_fields_in_order(node_class):
    field_types = typing.get_type_hints(node_class)
    arguments = []
    expected_children = []
    for field_name in node_class.__match_args__:
        operand = nodes.Literal(field_name)
        if field_types[field_name] is nodes.Node:
            arguments.append(operand)
            expected_children.append(operand)
        elif field_types[field_name] == tuple[nodes.Node, ...]:
            arguments.append((operand,))
            expected_children.append(operand)
        else:
            arguments.append(None)
    assert list(node_class(*arguments).children) == expected_children


def test_walk_visits_parents_first_from_left_to_right():
    reference = nodes.Reference(Symbol("row"))
    field = nodes.Field(reference, "id")
    fallback = nodes.Literal(0)
    root = nodes.Or(field, fallback)
    assert list(root.walk()) == [root, field, reference, fallback]
