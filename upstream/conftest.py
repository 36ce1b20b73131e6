"""Each test file runs one real tool with a scripted model, converts its output, and compares the metrics."""

import os
import tempfile
from importlib.metadata import version

import pytest

import mapengine

# The tools read these on import. They must neither reach a hub nor write into the user's home.
_temporary_home = tempfile.TemporaryDirectory()
os.environ |= {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
os.environ |= dict.fromkeys(["HF_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"], _temporary_home.name)


def pytest_report_header():
    return ", ".join(f"{name} {version(name)}" for name in ("inspect-ai", "lm-eval"))


def pytest_unconfigure():
    _temporary_home.cleanup()


class ConversionSummary:
    """The documents and totals that a bundled mapping produces for `path`."""

    def __init__(self, mapping_name, path, **params):
        converted = mapengine.load(mapping_name).apply(path, params=params)
        self.suites = converted.suites
        self.result_sets = converted.result_sets
        self.totals = [total for document in converted.report.documents for total in document.totals]

    @property
    def result_counts(self):
        """(total, passed, skipped) for each ResultSet, sorted."""
        summaries = [result_set["summary"] for result_set in self.result_sets]
        return sorted((summary["total"], summary["passed"], summary["skipped"]) for summary in summaries)

    @property
    def headlines(self):
        """The headline metrics that were recomputed from the documents, sorted."""
        return sorted(total.actual for total in self.totals if total.name == "headline")


@pytest.fixture
def convert_output():
    return ConversionSummary
