"""A hand-written BrowserGym adapter: python browsergym.py INPUT OUT."""

import gzip
import io
import json
import pickle
import sys
from collections import Counter
from datetime import datetime
from pathlib import Path

from by_hand import format_utc, save_results, save_suite


class Stub:
    pass


class Unpickler(pickle.Unpickler):
    def find_class(self, module, name):
        return datetime if (module, name) == ("datetime", "datetime") else Stub


def load_pickle(path):
    raw = path.read_bytes()
    return Unpickler(io.BytesIO(gzip.decompress(raw) if path.suffix == ".gz" else raw)).load()


def build_result(directory, arguments, case_id, attempt, goal):
    summary = json.loads((directory / "summary_info.json").read_bytes())
    step = load_pickle(max(directory.glob("step_*.pkl.gz"), key=lambda path: int(path.name[5:-7])))
    replies = [chat["message"] for chat in step.obs["chat_messages"][1:] if chat["role"] in ("assistant", "infeasible")]
    source_fields = {key: summary.pop(key) for key in ("cum_reward", "cum_raw_reward", "n_steps")}
    source_fields |= {"summary_info": summary, "exp_id": arguments.exp_id, "exp_name": arguments.exp_name, "goal": goal}
    source_fields |= {"exp_date": arguments.exp_date.isoformat(), "max_steps": arguments.env_args.max_steps}
    reward = source_fields["cum_reward"]
    grade = {"grader_id": "gr_reward", "type": "custom", "score": min(max(reward, 0), 1), "passed": reward >= 1}
    return {
        "test_case_id": case_id,
        "attempt": attempt,
        "passed": reward >= 1,
        "actual_output": replies[-1],
        "duration_ms": round((summary["stats.cum_step_elapsed"] + summary["stats.cum_agent_elapsed"]) * 1000),
        "completed_at": format_utc(step.profiling.env_stop),
        "grader_results": [grade | {"metadata": {"openeval": {"raw_score": reward}}}],
        "metadata": {"browsergym": source_fields},
    }


def main(input_directory, output_directory):
    episodes = sorted(
        ((load_pickle(path), path.parent) for path in input_directory.rglob("exp_args.pkl")),
        key=lambda episode: episode[0].exp_date,
    )
    cases, attempts, results = {}, Counter(), []
    for arguments, directory in episodes:
        name, seed = arguments.env_args.task_name, arguments.env_args.task_seed
        case_id = f"{name}_{seed}"
        goal = "\n".join(
            part["text"] for part in load_pickle(directory / "goal_object.pkl.gz") if part["type"] == "text"
        )
        case = {"id": case_id, "input": goal, "graders": ["gr_reward"], "tags": [name.partition(".")[0]]}
        cases.setdefault(case_id, case | {"metadata": {"browsergym": {"task_name": name, "task_seed": seed}}})
        attempts[case_id] += 1
        results.append(build_result(directory, arguments, case_id, attempts[case_id], goal))
    graders = [{"id": "gr_reward", "type": "custom", "params": {"handler": "browsergym:reward"}}]
    save_suite(output_directory, "browsergym", list(cases.values()), graders=graders)
    started_at = format_utc(load_pickle(episodes[0][1] / "step_0.pkl.gz").profiling.env_start)
    save_results(output_directory, "run", results, suite_id="browsergym", started_at=started_at)


main(*map(Path, sys.argv[1:]))
