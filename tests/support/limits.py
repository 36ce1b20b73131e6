"""Runs the command in a process with little memory and CPU time, and builds input that exceeds the limits."""

import json
import resource

MEGABYTE = 1 << 20


def restrict_resources():
    resource.setrlimit(resource.RLIMIT_AS, (1500 * MEGABYTE, 1500 * MEGABYTE))
    resource.setrlimit(resource.RLIMIT_CPU, (15, 15))


def apply_with_restricted_resources(workspace, mapping_path, input_path):
    """Run `apply`, which must fail. Return its exit status and its first problem as JSON."""
    process = workspace.run_command("apply", mapping_path, input_path, "-j1", "--json", preexec_fn=restrict_resources)
    return process.returncode, json.loads(process.stdout)["problems"][0]


def make_doubling_aliases(template="[{0}, {0}]"):
    """Return YAML in which each of 44 values refers twice to the previous one. `template` receives the alias."""
    lines = [f"k{number}: &k{number} {template.format(f'*k{number - 1}')}" for number in range(1, 45)]
    return "\n".join(["k0: &k0 {a: 1}", *lines])
