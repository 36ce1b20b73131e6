"""Regenerates the manual's tables, and the output of its examples. The tests check that the pages are up to date.

A code block that follows a line such as "`name.yaml`:" is saved under that name. Each `$` line of a `console` block is
run, and so is each `python` block. A page that continues in the tutorial's directory starts with the tutorial's files.
No example uses a bundled mapping, so editing one never changes the manual.
"""

import ast
import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from jmespath.functions import Functions

from mapengine import Code
from mapengine.docs.markdown import render_table
from mapengine.docs.markup import format_code
from mapengine.functions.registry import list_functions
from mapengine.parser import grammar
from mapengine.targets import MACRO_EXPANDER
from mapengine.targets.evalport import schemas

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL_PATH = ROOT / "docs" / "tutorial.md"
TUTORIAL_REFERENCE = "tutorial.md)'s directory"
SECTIONS = grammar.SECTIONS | {f"evalport_{name}": keys for name, keys in MACRO_EXPANDER.sections.items()}
CODE_BLOCK = re.compile(r"(?ms)^(?:`(?P<file_name>[\w./-]+)`:\n\n)?```(?P<language>\w+)\n(?P<content>.*?)^```$")
GENERATED_TABLE = re.compile(r"(?s)(?P<start><!-- table: (?P<name>\w+) -->\n).*?(?P<end><!-- end -->)")
# The EvalPort fields that the engine or a macro writes.
GENERATED_FIELDS = {"$schema", "version", "summary", "graders", "grader_results"}
EVALPORT_SCHEMAS = {
    "Suite": schemas.SUITE,
    "test case": schemas.TEST_CASE,
    "ResultSet": schemas.RESULT_SET,
    "Result": schemas.RESULT,
}


def render_transform_table():
    rows = []
    for name, function in sorted(list_functions().items()):
        if name not in Functions.FUNCTION_TABLE:
            examples = [
                f"{format_code(expression)} → {format_code(json.dumps(result))}"
                for expression, result in function.examples.items()
            ]
            rows.append([format_code(f"{name}({function.signature})"), function.summary, examples])
    return render_table(["Function", "What it does", "Example"], rows)


def render_field_table():
    rows = []
    for title, schema in EVALPORT_SCHEMAS.items():
        required_fields = []
        optional_fields = []
        for key, field_schema in schema["properties"].items():
            if key not in GENERATED_FIELDS:
                members = f" ({', '.join(field_schema['properties'])})" if "properties" in field_schema else ""
                fields = required_fields if key in schema["required"] else optional_fields
                fields.append(format_code(key) + members)
        rows.append([title, ", ".join(required_fields), ", ".join(optional_fields)])
    return render_table(["In a", "Required", "Optional"], rows)


def render_code_table():
    """Return a row for each member of `Code`. Its description is the string that follows it in the source."""
    (class_definition,) = ast.parse(inspect.getsource(Code)).body
    descriptions = {
        statement.value.value: next_statement.value.value
        for statement, next_statement in pairwise(class_definition.body)
        if isinstance(statement, ast.Assign) and isinstance(next_statement, ast.Expr)
    }
    return render_table(["Code", "Meaning"], [[format_code(code), descriptions[code]] for code in sorted(Code)])


def render_key_table(section_name):
    table_keys = SECTIONS["table"]
    rows = []
    for key, spec in SECTIONS[section_name].items():
        # The keys of a loop are listed once, under tables.
        is_loop_key = key != "note" and key in table_keys and spec.description == table_keys[key].description
        if is_loop_key and section_name != "table":
            continue
        sentences = [spec.description]
        if isinstance(spec.value_type, tuple):
            sentences.append(f"One of {', '.join(map(format_code, spec.value_type))}.")
        if spec.required:
            sentences.append("Required.")
        rows.append([format_code(key), " ".join(sentences)])
    return render_table(["Key", "Meaning"], rows)


def regenerate_table(match):
    renderers = {"transforms": render_transform_table, "fields": render_field_table, "codes": render_code_table}
    name = match["name"]
    lines = renderers[name]() if name in renderers else render_key_table(name)
    return match["start"] + "\n".join(lines) + match["end"]


def run_code_block(block, directory):
    """Save or run `block` in `directory`, and return its new text."""
    search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": search_path}
    options = {"cwd": directory, "env": environment, "encoding": "utf-8", "stdout": subprocess.PIPE}
    if block["file_name"]:
        path = directory / block["file_name"]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(block["content"], "utf-8")
    elif block["language"] == "python":
        subprocess.run([sys.executable, "-c", block["content"]], check=True, **options)
    elif block["language"] == "console":
        transcript = ""
        for command in re.findall(r"(?m)^\$ (.*)$", block["content"]):
            process = subprocess.run(command, shell=True, check=False, stderr=subprocess.STDOUT, **options)
            transcript += f"$ {command}\n{process.stdout}"
        return f"```console\n{transcript}```"
    return block[0]


def update_page(text):
    """Return `text` with its tables regenerated, and with the current output of its commands."""
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        if TUTORIAL_REFERENCE in text:
            for block in CODE_BLOCK.finditer(TUTORIAL_PATH.read_text("utf-8")):
                if block["file_name"]:
                    run_code_block(block, directory)
        text = GENERATED_TABLE.sub(regenerate_table, text)
        return CODE_BLOCK.sub(lambda block: run_code_block(block, directory), text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(update_page(page.read_text("utf-8")), "utf-8")
