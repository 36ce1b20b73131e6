"""The metadata of an adapter's pyproject.toml: its license, its Python version and its dependencies."""

from collections.abc import Collection, Iterable
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ..diagnostics import MappingError, Problem, format_display_path
from ..ir.mapping import MappingSpec
from ..readers.formats.registry import FILE_FORMATS, get_file_format
from ..runtime.codes import Code
from .tree_shaker import ENGINE

# The modules that are imported only when a file of the format is read.
_READER_MODULES_BY_FORMAT = {
    name: [resolve_name(module, f"{ENGINE}.readers.formats") for module in file_format.optional_modules]
    for name, file_format in FILE_FORMATS.items()
}
ALWAYS_UNUSED_MODULES = [
    # An adapter starts no worker processes.
    f"{ENGINE}.executor.pool",
    # It has a shape file, so it records no baseline from a sample.
    f"{ENGINE}.drift.recording",
    # It writes only EvalPort, whose schema violations are described without `jsonschema`.
    f"{ENGINE}.targets.json_schema",
    "jsonschema",
    "referencing",
]


class Project(NamedTuple):
    # An SPDX expression, or "".
    license: str
    license_text: bytes
    # The requirements of the extra that installs the source's own code.
    framework: list[str]
    # The requirement for mapengine, or "" if the adapter vendors the runtime.
    engine: str


def validate_project_options(license: str, license_file: str, framework: Iterable[str], engine: str | None) -> Project:
    """Return the options of `package` as a Project. Raises MappingError if one is invalid."""
    license = _normalize_license(license) if license else ""
    license_text = _read_license_file(license_file) if license_file else b""
    if license and not license_text:
        license_text = _get_default_license_text(license)
    framework_requirements = [framework] if isinstance(framework, str) else list(framework)
    for requirement in framework_requirements:
        _parse_requirement(requirement, hint="Write it like `tool>=1.2,<2`.")
    if engine is not None:
        hint = f"Write `{ENGINE} @ git+URL`, or `{ENGINE} @ file:///DIRECTORY`."
        if canonicalize_name(_parse_requirement(engine, hint).name) != ENGINE:
            raise _build_option_error(f"`{engine}` is not a requirement for {ENGINE}.", hint)
    return Project(license, license_text, framework_requirements, engine or "")


def _build_option_error(message: str, hint: str = "") -> MappingError:
    return MappingError([Problem(message, hint=hint, code=Code.INVALID_OPTION)])


def _normalize_license(license: str) -> str:
    try:
        return canonicalize_license_expression(license)
    except InvalidLicenseExpression:
        hint = "Use an identifier such as Apache-2.0 or MIT. Pass the license text with --license-file."
        raise _build_option_error(f"`{license}` is not an SPDX license identifier.", hint) from None


def _read_license_file(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise _build_option_error(
            f"Cannot read the license file {format_display_path(path)}: {error.strerror}."
        ) from None


def _get_default_license_text(license: str) -> bytes:
    """Return the full text of Apache-2.0, which EvalPort's adapters use, or a reference to any other license."""
    if license == "Apache-2.0":
        # This text names no copyright holder, so the copy that `packaging` ships is valid for any project.
        for file in metadata.files("packaging") or []:
            if file.name == "LICENSE.APACHE":
                return file.read_binary()
    return f"SPDX-License-Identifier: {license}\n\nFor the text, see https://spdx.org/licenses/\n".encode()


def _parse_requirement(text: str, hint: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        raise _build_option_error(f"`{text}` is not a valid pip requirement.", hint) from None


def _list_input_formats(spec: MappingSpec) -> set[str]:
    """Return the formats of the files that the mapping's sources can match."""
    formats: set[str] = set()
    for source in spec.sources.values():
        if source.skip or source.is_directory:
            continue
        for pattern in source.patterns:
            pattern_formats = {source.format, get_file_format(pattern.text)} - {""}
            # With neither `format` nor a known extension, the pattern can match a file of any format.
            formats.update(pattern_formats or _READER_MODULES_BY_FORMAT)
    return formats


def list_unused_modules(spec: MappingSpec) -> list[str]:
    """Return the modules that the adapter for `spec` never imports, and therefore omits."""
    formats = _list_input_formats(spec)
    reader_modules: set[str] = set()
    used_modules: set[str] = set()
    for format, modules in _READER_MODULES_BY_FORMAT.items():
        reader_modules.update(modules)
        if format in formats:
            used_modules.update(modules)
    return [*ALWAYS_UNUSED_MODULES, *sorted(reader_modules - used_modules)]


def get_minimum_python_version(spec: MappingSpec, project: Project) -> str:
    """Return the oldest Python that runs the adapter. `zipfile` reads Zstandard members from 3.14 on."""
    if project.engine:
        return "3.15"
    return "3.14" if "zip" in _list_input_formats(spec) else "3.11"


def list_requirements(module_names: Collection[str]) -> list[str]:
    """Return a requirement for each distribution that provides one of `module_names`.

    It has mapengine's version range if mapengine depends on it, and otherwise the installed version as its minimum.
    """
    engine_requirements: dict[str, Requirement] = {}
    # Required dependencies are listed before extras, so they take precedence.
    for requirement in map(Requirement, metadata.requires(ENGINE) or []):
        engine_requirements.setdefault(canonicalize_name(requirement.name), requirement)
    distributions_by_package = metadata.packages_distributions()
    distribution_names: set[str] = set()
    for module_name in module_names:
        package_name = module_name.partition(".")[0]
        # An extra of mapengine may not be installed, but its distribution has the name of its package.
        if canonicalize_name(package_name) in engine_requirements:
            distribution_names.add(canonicalize_name(package_name))
        else:
            distribution_names.update(map(canonicalize_name, distributions_by_package[package_name]))
    requirements = []
    for name in sorted(distribution_names):
        if name in engine_requirements:
            requirements.append(f"{name}{engine_requirements[name].specifier}")
        else:
            requirements.append(f"{name}>={metadata.version(name)}")
    return requirements
