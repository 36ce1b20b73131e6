"""Plain scalars in a mapping file follow YAML 1.2."""


def test_scalars_follow_yaml_1_2(workspace):
    (item,) = workspace.convert_rows("a: {value: [no, on, 12:30, 2026-01-01, 010, 1e3, ~]}", [{}])
    assert item == {"a": ["no", "on", "12:30", "2026-01-01", 10, 1000.0, None]}
