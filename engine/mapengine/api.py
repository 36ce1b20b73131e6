"""The Python API. The command line is a thin layer over it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import catalog
from .compiler.program import program_for
from .parameters import resolve_params
from .problems import DataError, MappingError, Problem, display_path
from .running.convert import Conversion, Progress, Request
from .running.publish import publishing
from .running.report import Report

if TYPE_CHECKING:
    from concurrent.futures import Executor

PathLike = str | os.PathLike[str]


class Mapping:
    def __init__(self, text: str, file: str) -> None:
        self._program = program_for(text, file)
        self.name = os.path.splitext(os.path.basename(file))[0]

    def _request(self, paths: Iterable[PathLike], params: dict[str, Any] | None, **options: Any) -> Request:
        spec, given = self._program.spec, [os.fspath(path) for path in paths]
        if not given and not spec.sample:
            raise MappingError([Problem("Give the input's paths: this mapping has no `sample`.")])
        missing = [path for path in given or spec.sample if not os.path.exists(path)]
        if missing:
            raise MappingError(Problem("There is no such file or folder.", location=display_path(path)) for path in missing)
        return Request(given or spec.sample, resolve_params(spec, params or {}, not given), **options)

    def write(self, *paths: PathLike, out: PathLike, params: dict[str, Any] | None = None, **options: Any) -> Report:
        request = self._request(paths, params, **options)
        with publishing(os.fspath(out), self.name) as publisher:
            request.spool = publisher.staging
            conversion = Conversion(self._program, request).run()
            if conversion.failed:
                raise DataError(conversion.problems)
            for draft in conversion.drafts:
                publisher.add(draft.name, draft.pieces(request.pretty, consume=True))
            publisher.commit()
        return conversion.report()


def load(name_or_path: PathLike) -> Mapping:
    file = catalog.locate(os.fspath(name_or_path))
    return Mapping(catalog.read_mapping(file), file)
