"""Traces some work-items of each kernel, and compares each step with the model's."""

from host import Launch

from .kernels import PRELUDE, write_kernel
from .model import GROUP, INPUTS, ITEMS, OUTPUTS

KERNELS, TRACED = 2, (0, 3, 6)
CHECKS = ("default", "all")
HOST_OPTIONS = ["--dump", "--options", "-w"]
ARGUMENTS = (f"i32[{INPUTS}]", f"u64[{ITEMS * OUTPUTS}]", f"u16[{ITEMS}]", f"u32[{ITEMS}]")


def pairs(record, field):
    return [(entry["name"], entry.get("value", "None")) for entry in record[field]]


def difference(record, step):
    """What is wrong with one step's record, or nothing."""
    got = (record["line"], pairs(record, "values"), record.get("outcome"))
    if got != (step.line, step.values, step.outcome):
        return f"it is {got}, and the model has {(step.line, step.values, step.outcome)}"
    reads = set(pairs(record, "reads"))
    if reads - step.may_read:
        return f"line {step.line} did not read {sorted(reads - step.may_read)}"
    return f"line {step.line} also read {sorted(step.reads - reads)}" * bool(step.reads - reads)


def compare(records, steps):
    for number, (record, step) in enumerate(zip(records, steps), 1):
        if wrong := difference(record, step) or "its number is wrong" * (record["step"] != number):
            return [f"step {number}: {wrong}"]
    return [f"it has {len(records)} steps, not {len(steps)}"] * (len(records) != len(steps))


def check(host, job):
    """Returns (description, problems) for each test. The second kernel is traced as it runs for
    the host, and the first on copies."""
    name, rng, prove, checks = job.name, job.rng(), job.prove, CHECKS[job.seed % 2]
    lines = PRELUDE.splitlines()
    models = [write_kernel(rng, lines, f"k{i}", has_atomic=i % 2) for i in range(KERNELS)]
    path = host.write(f"{name}.cl", "\n".join(lines) + "\n")
    launches = [Launch(f"k{i}", f"{ITEMS}/{GROUP}", ARGUMENTS) for i in range(KERNELS)]
    plain = host.run(path, launches, HOST_OPTIONS)
    host.census.add(KERNELS)
    if plain.status:
        return [(name + host.census.leave_out(), [])]
    wanted = f"1-{KERNELS}:{','.join(map(str, TRACED))}"
    run = host.run(path, launches, HOST_OPTIONS, [prove, f"--checks={checks}", "--trace", wanted])
    traces, run.records = run.records, [r for r in run.records if r["kind"] != "trace"]
    problems = run.trouble() + [f"reported: {record['message']}" for record in run.records]
    problems += [line for line in run.log.splitlines() if line.startswith("classert: launch")]
    problems += ["the results have changed"] * (run.output != plain.output)
    count = 0
    for number, steps_of in enumerate(models, 1):
        for item in TRACED:
            steps = steps_of(item)
            count += len(steps)
            records = [r for r in traces if (r["launch"], r["global_id"][0]) == (number, item)]
            problems += [f"launch {number}, work-item {item}: {p}" for p in compare(records, steps)]
    problems += [run.command_for(*launches)] * bool(problems)
    return [(f"{name}: {count} steps are the model's, with {checks} checks", problems)]
