"""The runtime package needs only the standard library of Python 3.11."""

import shutil
import subprocess
from pathlib import Path

import pytest

from mapengine import runtime

RUNTIME_DIRECTORY = Path(runtime.__file__).parent
# The package is imported as a top-level one, so an import that leaves it fails, and `mapengine/__init__.py` never runs.
IMPORT_SCRIPT = """
import importlib, pkgutil, sys
sys.path.insert(0, sys.argv[1])
import runtime
for module in pkgutil.walk_packages(runtime.__path__, "runtime."):
    print(importlib.import_module(module.name).__name__)
"""


@pytest.mark.skipif(not shutil.which("python3.11"), reason="Python 3.11 is not installed")
def test_runtime_imports_on_python_3_11_without_site_packages(tmp_path):
    shutil.copytree(RUNTIME_DIRECTORY, tmp_path / "runtime")
    process = subprocess.run(["python3.11", "-I", "-S", "-c", IMPORT_SCRIPT, tmp_path], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    expected_modules = {f"runtime.{path.stem}" for path in RUNTIME_DIRECTORY.glob("[!_]*.py")}
    assert expected_modules <= set(process.stdout.split())
