"""Selects the EvalPort documents of a conversion, and converts them to the SDK's dataclasses."""

import dataclasses
from typing import Any

from openeval import types

from ...runtime.validation import Document
from .documents import ResultSetTarget, SuiteTarget


class EvalPortDocuments:
    """A mixin for a class that has `documents` by file name."""

    documents: dict[str, Document]

    @property
    def suites(self) -> list[Document]:
        return self._select_by_suffix(SuiteTarget.suffix)

    @property
    def result_sets(self) -> list[Document]:
        return self._select_by_suffix(ResultSetTarget.suffix)

    def sdk_objects(self) -> list[Any]:
        """Return the Suites and then the ResultSets, as `openeval.types` objects."""
        return [*map(_build_suite, self.suites), *map(_build_result_set, self.result_sets)]

    def _select_by_suffix(self, json_suffix: str) -> list[Document]:
        suffixes = (json_suffix, json_suffix.replace(".json", ".yaml"))
        return [document for name, document in self.documents.items() if name.endswith(suffixes)]


def _build_suite(suite: Document) -> Any:
    test_cases = [
        _build_dataclass(types.TestCase, test_case, graders=_build_graders(test_case))
        for test_case in suite["test_cases"]
    ]
    return _build_dataclass(types.EvalSuite, suite, test_cases=test_cases, graders=_build_graders(suite))


def _build_graders(owner: Document) -> list[Any]:
    graders = owner.get("graders", [])
    return [grader if isinstance(grader, str) else _build_dataclass(types.Grader, grader) for grader in graders]


def _build_result_set(result_set: Document) -> Any:
    results = [_build_result(result) for result in result_set["results"]]
    return _build_dataclass(types.ResultSet, result_set, results=results)


def _build_result(result: Document) -> Any:
    grader_results = [_build_dataclass(types.GraderResult, grade) for grade in result["grader_results"]]
    return _build_dataclass(types.Result, result, grader_results=grader_results)


def _build_dataclass(dataclass_type: Any, fields: Document, **overrides: Any) -> Any:
    """Return an instance with `fields` and `overrides`, omitting the optional fields that the SDK's class lacks."""
    field_names = {field.name for field in dataclasses.fields(dataclass_type)}
    return dataclass_type(**{key: value for key, value in (fields | overrides).items() if key in field_names})
