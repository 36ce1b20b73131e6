"""Seeded, invented inputs with the sizes and shapes of real ones."""

import datetime
import gzip
import json
import pickle
import random
import sys
import types
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

FIXTURES = Path(__file__).parent.parent / "fixtures"
WORDS = "open search compare price page result filter order review ticket museum train 搜索 价格 页面 结果 评分".split()  # noqa: SIM905


class TextGenerator(random.Random):
    def make_text(self, word_count):
        return " ".join(self.choices(WORDS, k=word_count))

    def make_texts(self, count, word_count):
        return [self.make_text(word_count) for _ in range(count)]


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2), "utf-8")


def write_lines(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def read_fixture_record(pattern):
    """Return the first record of the first fixture that matches `pattern`, as a template for larger records."""
    text = min(FIXTURES.glob(pattern)).read_text("utf-8")
    return json.JSONDecoder().raw_decode(text)[0]


def make_task(rng, number):
    """Return a LexBench task of about 2.6 KB."""
    items = [{"name": rng.make_text(5), "score": 20, "description": rng.make_text(12)} for _ in range(5)]
    reference = {
        "steps": rng.make_texts(9, 9),
        "key_points": rng.make_texts(4, 9),
        "common_mistakes": rng.make_texts(4, 9),
    }
    return {
        "id": number,
        "query": rng.make_text(24),
        "task_type": rng.choice(["T1", "T2"]),
        "domain": rng.choice(["commerce", "finance", "gaming"]),
        "difficulty": rng.choice(["easy", "medium", "hard"]),
        "login_required": rng.random() < 0.1,
        "login_type": "",
        "risk_control": rng.random() < 0.1,
        "risk_control_types": [],
        "target_website": "www.shop.example",
        "reasoning_type": "multi_step",
        "language": rng.choice(["en", "zh"]),
        "website_region": "en",
        "reference_answer": reference | {"scoring": {"total": 100, "items": items}},
        "score_threshold": rng.choice([50, 57, 60, 70, 85]),
        "robustness_tags": rng.sample(["filter_sort", "multi_site", "realtime_data", "ad_overlay"], 2),
    }


def write_lexbench_tasks(directory, count, rng):
    write_lines(directory / "LexBench-Browser/task.jsonl", (make_task(rng, number) for number in range(count)))


def write_lexbench_run(directory, count, rng):
    """Write `count` tasks and one run. Each task has a 2.5 KB answer and an 8 KB verdict."""
    tasks = [make_task(rng, number) for number in range(count)]
    write_lines(directory / "LexBench-Browser/task.jsonl", tasks)
    run_directory = directory / "experiments/LexBench-Browser/All/browser-use/heron/20260301_100000"
    answer = read_fixture_record("lexbench/**/tasks/7/result.json")
    verdict = read_fixture_record("lexbench/**/*_eval_results.json")

    def write_answer_and_make_verdict(task):
        end_time = f"2026-03-01T09:{task['id'] % 60:02}:00Z"
        timed_out = rng.random() < 0.05
        score = rng.randrange(106)
        fields = {
            "task_id": str(task["id"]),
            "task": rng.make_text(50),
            "timestamp": end_time,
            "answer": rng.make_text(60),
        }
        if timed_out:
            fields |= {"agent_done": "timeout", "error": "Timeout after 600 seconds"}
        write_json(
            run_directory / f"tasks/{task['id']}/result.json",
            answer | fields | {"action_history": rng.make_texts(9, 5)},
        )
        details = {"score": score, "response": rng.make_text(60), "user_prompt": {"template": rng.make_text(950)}}
        return verdict | {
            "task_id": str(task["id"]),
            "task": task["query"],
            "predicted_label": int(score >= task["score_threshold"]),
            "agent_result_ref": verdict["agent_result_ref"] | {"timestamp": end_time},
            "evaluation_details": verdict["evaluation_details"] | details,
        }

    name = "tasks_eval_result/task_gpt-5.4_per_task_threshold_stepwise_eval_results.json"
    write_lines(run_directory / name, map(write_answer_and_make_verdict, tasks))


def write_clawbench_cache(directory, count, rng):
    """Write `count` runs of about 17 KB, in submissions of 25 tasks with 4 runs each."""
    run = read_fixture_record("clawbench/run_cache/*/*/t1*/run0.json")
    submission = read_fixture_record("clawbench/results/*.json")
    usage = dict.fromkeys(run["token_usage"], 120)
    for model in range(max(1, count // 100)):
        stats = []
        for number in range(25):
            task_id = f"t1-task-{number}"
            scores = [round(rng.uniform(0.3, 1), 4) for _ in range(4)]
            for index, score in enumerate(scores):
                messages = [
                    {
                        "role": role,
                        "text": rng.make_text(32),
                        "tool_calls": [{"name": "exec", "input": {"command": rng.make_text(4)}}],
                    }
                    | {"tool_results": [], "tool_result_content": rng.make_text(16), "timestamp_ms": 0, "usage": usage}
                    for role in ["user", *["assistant", "toolResult"] * 7]
                ]
                fields = {
                    "task_id": task_id,
                    "run_index": index,
                    "run_score": score,
                    "transcript": {"messages": messages},
                }
                fields["delivery_outcome"] = "pass" if score >= 0.7 else "partial"
                write_json(
                    directory / f"run_cache/example_m{model}/v2-{number:08x}/{task_id}/run{index}.json", run | fields
                )
            passes = sum(score >= 0.7 for score in scores)
            task_stats = {
                "task_id": task_id,
                "runs": 4,
                "scores": scores,
                "pass_rate": passes / 4,
                "pass_hat_k": passes == 4,
            }
            stats.append(submission["task_results"][0] | task_stats)
        submission_fields = {
            "submission_id": f"submission-{model}",
            "model": f"example/m{model}",
            "task_results": stats,
        }
        submission_fields["overall_pass_hat_k"] = sum(task_stats["pass_hat_k"] for task_stats in stats) / len(stats)
        write_json(directory / f"results/{model}.json", submission | submission_fields)


def make_instance(name, **fields):
    """Return a picklable instance of a class `loop.NAME`, which is created on first use."""
    module = sys.modules.setdefault("loop", types.ModuleType("loop"))
    if not hasattr(module, name):
        setattr(module, name, type(name, (), {"__module__": "loop"}))
    instance = getattr(module, name)()
    instance.__dict__.update(fields)
    return instance


def write_browsergym_episodes(directory, count, rng):
    """Write `count` episodes with 3 steps, each of which is about 40 KB uncompressed."""
    model = make_instance("ModelArgs", model_name="heron", temperature=0.1, max_new_tokens=512)
    agent = make_instance(
        "AgentArgs", agent_name="Agent", chat_model_args=model, flags={f"use_{index}": True for index in range(30)}
    )
    goals = {}
    for number in range(count):
        episode_directory = directory / f"study/episode_{number}"
        env = make_instance(
            "EnvArgs", task_name=f"miniwob.task-{number % 125}", task_seed=rng.randrange(34), max_steps=10
        )
        goal = goals.setdefault((env.task_name, env.task_seed), rng.make_text(14))
        date = datetime.datetime(2026, 3, 1) + datetime.timedelta(seconds=number)
        stats = {f"stats.{kind}_n_token_{word}": rng.randrange(900) for kind in ("cum", "max") for word in WORDS[:11]}
        stats |= {"stats.cum_step_elapsed": rng.uniform(1, 9), "stats.cum_agent_elapsed": rng.uniform(1, 9)}
        summary = {"n_steps": 2, "cum_reward": float(rng.random() < 0.6), "cum_raw_reward": 0, "err_msg": None}
        write_json(
            episode_directory / "summary_info.json",
            summary | stats | {"stack_trace": None, "terminated": True, "truncated": False},
        )
        arguments = make_instance(
            "ExpArgs",
            agent_args=agent,
            env_args=env,
            exp_name=episode_directory.name,
            exp_id=str(number),
            exp_date=date,
        )
        (episode_directory / "exp_args.pkl").write_bytes(pickle.dumps(arguments))
        (episode_directory / "goal_object.pkl.gz").write_bytes(
            gzip.compress(pickle.dumps(({"type": "text", "text": goal},)))
        )
        chat = [{"role": "assistant", "message": "Hello."}, {"role": "user", "message": goal}]
        nodes = [
            {"nodeId": str(index), "role": {"value": rng.choice(WORDS)}, "name": {"value": rng.make_text(9)}}
            for index in range(330)
        ]
        for step in range(3):
            reply = {"role": "assistant", "message": rng.make_text(4)}
            obs = {"chat_messages": (*chat, reply) if step == 2 else tuple(chat), "axtree_object": nodes}
            start_time = 1772323200.0 + number + step / 4
            info = make_instance(
                "StepInfo",
                obs=obs,
                task_info={},
                profiling=make_instance("Times", env_start=start_time, env_stop=start_time + 0.125),
            )
            (episode_directory / f"step_{step}.pkl.gz").write_bytes(gzip.compress(pickle.dumps(info), 1))


def write_inspect_logs(directory, count, rng):
    """Write `count` samples in `.eval` logs of 500. Each is about 12 KB uncompressed, most of it events."""
    log = read_fixture_record("inspect/riddles.json")
    usage = {"input_tokens": 310, "output_tokens": 45, "total_tokens": 355}
    model = log["eval"]["model"]

    def make_sample(number):
        question = rng.make_text(40)
        answer = rng.make_text(30)
        messages = [
            {"id": f"m{index}", "role": role, "content": rng.make_text(40)}
            for index, role in enumerate(["system", "user"])
        ]
        reply = {"role": "assistant", "content": answer, "source": "generate"}
        output = {"model": model, "choices": [{"message": reply, "stop_reason": "stop"}], "completion": answer}
        score = {
            "value": rng.choice("CCI"),
            "answer": rng.make_text(2),
            "explanation": rng.make_text(12),
            "history": [],
        }
        events = [
            {"event": kind, "uuid": f"{rng.getrandbits(64):x}", "timestamp": "2026-03-01T09:00:01+00:00"}
            | ({"input": messages, "output": output, "tools": []} if kind == "model" else {"name": rng.make_text(2)})
            | ({"changes": [{"op": "add", "path": "/messages/1", "value": reply}]} if kind == "state" else {})
            for kind in ["span_begin", "model", "state", "span_end"] * 5
        ]
        fields = {
            "id": number,
            "epoch": 1,
            "input": question,
            "target": rng.make_text(2),
            "messages": [*messages, reply],
        }
        fields |= {
            "output": output,
            "scores": {"match": score},
            "metadata": {"topic": rng.make_text(1)},
            "events": events,
        }
        times = {"completed_at": "2026-03-01T09:00:05+00:00", "total_time": round(rng.uniform(1, 9), 3)}
        return fields | {"model_usage": {model: usage}, "error_retries": [], "attachments": {}} | times

    directory.mkdir(parents=True, exist_ok=True)
    for number in range(max(1, count // 500)):
        samples = [make_sample(sample_id) for sample_id in range(1, 501)]
        accuracy = sum(sample["scores"]["match"]["value"] == "C" for sample in samples) / len(samples)
        scores = [
            {"name": "match", "scorer": "match", "metrics": {"accuracy": {"name": "accuracy", "value": accuracy}}}
        ]
        eval_fields = {"eval_id": f"e{number}", "config": {"epochs": 1}, "scorers": log["eval"]["scorers"][:1]}
        eval_fields["dataset"] = {
            "name": "riddles",
            "samples": len(samples),
            "sample_ids": [sample["id"] for sample in samples],
        }
        header = {key: log[key] for key in ("version", "status", "plan", "stats")} | {"eval": log["eval"] | eval_fields}
        header["results"] = {"total_samples": len(samples), "completed_samples": len(samples), "scores": scores}
        summaries = [{key: sample[key] for key in ("id", "epoch", "input", "target", "scores")} for sample in samples]
        members = {f"samples/{sample['id']}_epoch_1": sample for sample in samples}
        with zipfile.ZipFile(
            directory / f"riddles_{number}.eval", "w", zipfile.ZIP_DEFLATED, compresslevel=5
        ) as archive:
            for name, content in (members | {"summaries": summaries, "header": header}).items():
                archive.writestr(f"{name}.json", json.dumps(content, ensure_ascii=False))


def write_lm_eval_samples(directory, count, rng):
    """Write `count` multiple-choice samples in tasks of 1,000. Each is about 7 KB with its few-shot prompt."""
    stamp = "2026-03-01T09-00-00.000000"
    summary = read_fixture_record("lm-eval/example__heron/results_*.json")
    metrics = [{"metric": name, "aggregation": "mean", "higher_is_better": True} for name in ("acc", "acc_norm")]

    def make_line(number):
        doc = {"question": rng.make_text(25), "choices": rng.make_texts(4, 3), "answer": rng.randrange(4)}
        prompt = rng.make_text(220)
        likelihoods = [[str(-rng.uniform(1, 9)), "False"] for _ in range(4)]
        arguments = {
            f"gen_args_{index}": {"arg_0": prompt, "arg_1": f" {letter}"} for index, letter in enumerate("ABCD")
        }
        hashes = {f"{name}_hash": f"{rng.getrandbits(256):064x}" for name in ("doc", "prompt", "target")}
        fields = {"doc_id": number, "doc": doc, "target": str(doc["answer"]), "arguments": arguments}
        fields |= {
            "resps": [[likelihood] for likelihood in likelihoods],
            "filtered_resps": likelihoods,
            "filter": "none",
        }
        scores = {metric["metric"]: float(rng.random() < 0.6) for metric in metrics}
        return fields | {"metrics": list(scores)} | hashes | scores

    summary_fields = {"results": {}, "configs": {}, "higher_is_better": {}, "n-samples": {}, "groups": {}}
    for task in (f"quiz{number}" for number in range(max(1, count // 1000))):
        lines = [make_line(number) for number in range(1000)]
        write_lines(directory / f"heron/samples_{task}_{stamp}.jsonl", lines)
        summary_fields["results"][task] = {"alias": task, "acc,none": sum(line["acc"] for line in lines) / len(lines)}
        summary_fields["configs"][task] = {"task": task, "metric_list": metrics}
        summary_fields["higher_is_better"][task] = {"acc": True, "acc_norm": True}
        summary_fields["n-samples"][task] = {"original": len(lines), "effective": len(lines)}
    write_json(directory / f"heron/results_{stamp}.json", summary | summary_fields)


def write_repeated_tasks(task_path, root, count):
    """Write `count` tasks by cycling through `task_path` with new ids, and return their directory."""
    directory = root / f"real-tasks-{count}"
    tasks = [json.loads(line) for line in task_path.read_bytes().splitlines()]
    write_lines(
        directory / "LexBench-Browser/task.jsonl", (tasks[index % len(tasks)] | {"id": index} for index in range(count))
    )
    return directory


class Workload(NamedTuple):
    mapping_name: str
    write_input: Callable
    # At scale 1.
    record_count: int


WORKLOADS = {
    "lexbench-tasks": Workload("lexbench", write_lexbench_tasks, 50_000),
    "lexbench-run": Workload("lexbench", write_lexbench_run, 10_000),
    "clawbench-cache": Workload("clawbench", write_clawbench_cache, 20_000),
    "browsergym-episodes": Workload("browsergym", write_browsergym_episodes, 5_000),
    "inspect-logs": Workload("inspect", write_inspect_logs, 20_000),
    "lm-eval-samples": Workload("lm-eval", write_lm_eval_samples, 50_000),
}


def generate_workload(name, root, scale=1.0, seed=1):
    """Generate a workload's input under `root` unless it exists, and return its directory."""
    workload = WORKLOADS[name]
    count = max(1, round(workload.record_count * scale))
    directory = root / f"{name}-{count}-{seed}"
    if not (directory / "complete").exists():
        workload.write_input(directory, count, TextGenerator(seed))
        (directory / "complete").touch()
    return directory
