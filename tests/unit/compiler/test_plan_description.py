"""The comment at the top of what `mapengine compile` prints."""

import mapengine


def get_plan_text(mapping):
    return " ".join(line[1:].strip() for line in mapping.python.splitlines() if line.startswith("#"))


def test_plan_names_streamed_lists_and_decoded_keys():
    plan = get_plan_text(mapengine.load("lexbench"))
    assert "streamed: it maps every record of its files" in plan
    assert "each row decodes id, reference_answer, query of tasks. each row decodes every key of verdicts" in plan


def test_plan_names_prefetched_joins():
    assert "while workers read the files of summary, goal." in get_plan_text(mapengine.load("browsergym"))


def test_plan_names_partitioned_source():
    assert "Each large file of logs is a partition" in get_plan_text(mapengine.load("inspect"))


def test_plan_says_why_list_is_mapped_in_one_process(workspace):
    plan = get_plan_text(workspace.load_rows_mapping("of: length(rows)"))
    assert "mapped in one process, since each item reads all of rows." in plan
