"""The real inputs of each bundled mapping, if the shared data is next to this checkout."""

import json

import mapengine
from support.helpers import SHARED

CASES_DIRECTORY = SHARED.parent / "cases"
LEXBENCH_PATHS = [SHARED / "lexbench/data", SHARED / "lexbench/experiments"]


def iterate_real_inputs(mapping_name):
    """Yield lists of paths, each of which a user could pass to one command."""
    clawbench_directory = SHARED / "clawbench"
    if mapping_name.startswith("lexbench"):
        yield LEXBENCH_PATHS
        benchmark_name = "LexBench-Browser" if mapping_name == "lexbench" else "LexBench-Browser2.0"
        yield from ([path] for path in SHARED.glob(f"lexbench/older/*/{benchmark_name}"))
    elif mapping_name == "browsergym":
        yield from ([path] for path in sorted(SHARED.glob("browsergym/*/*")))
    elif mapping_name == "clawbench" and clawbench_directory.is_dir():
        yield from ([clawbench_directory / name] for name in (".", "tasks-public", "public-results"))
        yield from ([path] for path in sorted(clawbench_directory.glob("generated/api-only/*")))
        yield from ([clawbench_directory / "generated" / name] for name in ("old-layout", "legacy-v0.2", "run_cache"))
    yield from ([path] for path in sorted(SHARED.glob(f"formats/{mapping_name}/*")))
    for case_path in sorted(CASES_DIRECTORY.glob("*/case.json")):
        case = json.loads(case_path.read_bytes())
        if case["mapping"] == mapping_name and "refused" not in case["expect"]:
            yield [case_path.parent / "input" / relative_path for relative_path in case.get("paths", ["."])]


def find_false_alarms(mapping, *inputs, **options):
    """Return the drift messages of `apply`, if drift is its only reason to stop."""
    try:
        mapping.apply(*inputs, **options)
    except mapengine.DataError as error:
        if all(problem.impact for problem in error.problems):
            return [problem.message for problem in error.problems]
    return []
