import re

import pytest

import mapengine
from support.docs_reader import get_summary, parse_tables
from support.docs_samples import load_quiz_mapping
from support.helpers import MAPPING_NAMES, ROOT

with_primary_mappings = pytest.mark.parametrize("name", ["lexbench", "lexbench2", "browsergym", "clawbench"])


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_generated_docs_are_current(workspace, name):
    assert workspace.run_command("docs", name, "-o", ROOT / f"docs/mappings/{name}.md", "--check").returncode == 0


def test_section_order(workspace):
    assert re.findall(r"(?m)^## (.*)", load_quiz_mapping(workspace).docs()) == [
        "What goes in and comes out",
        "How the verdict and the scores are decided",
        "Where each field goes",
        "What is dropped",
        "Questions and decisions",
        "One record, before and after",
        "Everything else",
    ]


@with_primary_mappings
def test_docs_fit_size_limits(name):
    markdown = mapengine.load(name).docs()
    summary = get_summary(markdown)
    assert len(markdown) <= 65_536
    assert len(summary) <= 12_000
    assert sum(map(len, parse_tables(summary))) <= 65


@with_primary_mappings
def test_docs_hide_mapping_syntax_and_local_names(name):
    mapping = mapengine.load(name)
    markdown = mapping.docs()
    assert not re.search(r"\{\{|\{%|&&|\|\|", markdown)

    spec = mapping._spec
    local_names = {symbol.name for rule in spec.rules for symbol in rule.scope.row_symbols}
    local_names |= {*spec.tables, *spec.sources}
    external_names = {source.type for source in spec.sources.values()}
    external_names |= {*read.path for read in mapping._program.dataflow.reads}
    external_names |= {*re.findall(r"\w+", rule.label.partition(".")[2]) for rule in spec.rules}
    external_names |= {*keys for output in spec.outputs.values() for keys in output.fields}
    external_names |= {rule.says for rule in spec.rules if rule.is_synthesized}
    summary = get_summary(markdown)
    assert set(re.findall(r"`(\w+)[^`]*`", summary)) & (local_names - external_names) == set()
    # A term without `says` would be linked under its local name.
    term_labels = {label.lower().replace(" ", "_") for label in re.findall(r"\[([^\]]+)\]\(#t-", summary)}
    assert term_labels & local_names == set()
