"""The ceiling of the BrowserGym workload: python browsergym.py INPUT OUT. It does not limit what a pickle may build."""

import glob
import io
import os
import pickle
import sys
import zlib
from collections import Counter
from datetime import datetime

from tuned import decode, format_utc, map_in_parallel, read_file, save_document, split_batches, validate_and_encode


class Stub:
    pass


class Unpickler(pickle.Unpickler):
    def find_class(self, module, name):
        return datetime if name == "datetime" else Stub


def load_pickle(path):
    return Unpickler(
        io.BytesIO(zlib.decompress(read_file(path), 31) if path.endswith(".gz") else read_file(path))
    ).load()


def convert_episode(directory):
    arguments, summary = load_pickle(f"{directory}/exp_args.pkl"), decode(read_file(f"{directory}/summary_info.json"))
    last = max(int(name[5:-7]) for name in os.listdir(directory) if name.startswith("step_"))
    step, env = load_pickle(f"{directory}/step_{last}.pkl.gz"), arguments.env_args
    goal = "\n".join(
        [part["text"] for part in load_pickle(f"{directory}/goal_object.pkl.gz") if part["type"] == "text"]
    )
    replies = [chat["message"] for chat in step.obs["chat_messages"][1:] if chat["role"] in ("assistant", "infeasible")]
    source_fields = {key: summary.pop(key) for key in ("cum_reward", "cum_raw_reward", "n_steps")}
    source_fields |= {"summary_info": summary, "exp_id": arguments.exp_id, "exp_name": arguments.exp_name, "goal": goal}
    source_fields |= {"exp_date": arguments.exp_date.isoformat(), "max_steps": env.max_steps}
    reward, case_id = source_fields["cum_reward"], f"{env.task_name}_{env.task_seed}"
    grade = {"grader_id": "gr_reward", "type": "custom", "score": min(max(reward, 0), 1), "passed": reward >= 1}
    seconds = summary["stats.cum_step_elapsed"] + summary["stats.cum_agent_elapsed"]
    result = {"test_case_id": case_id, "passed": reward >= 1, "actual_output": replies[-1]}
    result |= {"duration_ms": round(seconds * 1000), "completed_at": format_utc(step.profiling.env_stop)}
    result |= {"grader_results": [grade | {"metadata": {"openeval": {"raw_score": reward}}}]}
    case = {"id": case_id, "input": goal, "graders": ["gr_reward"], "tags": [env.task_name.partition(".")[0]]}
    case["metadata"] = {"browsergym": {"task_name": env.task_name, "task_seed": env.task_seed}}
    return source_fields["exp_date"], case, result | {"metadata": {"browsergym": source_fields}}


def convert_episodes(directories):
    return list(map(convert_episode, directories))


input_directory, output_directory = sys.argv[1:]
episodes = [
    episode
    for batch in map_in_parallel(convert_episodes, split_batches(glob.glob(f"{input_directory}/study/*")))
    for episode in batch
]
cases, attempts, results = {}, Counter(), []
for _, case, result in sorted(episodes, key=lambda episode: episode[0]):
    cases.setdefault(case["id"], case)
    attempts[case["id"]] = result["attempt"] = attempts[case["id"]] + 1
    results.append(result)
save_document(
    f"{output_directory}/all.suite.json",
    {"id": "browsergym"},
    "test_cases",
    [validate_and_encode(list(cases.values()))],
)
save_document(
    f"{output_directory}/run.results.json", {"suite_id": "browsergym"}, "results", [validate_and_encode(results)]
)
