"""A twin must give the model's results, with a planted fault or without, and report only that."""

from host import Launch, describe, line_of

from .model import DATA, GROUP_SIZE, ITEMS

SECONDS_A_LAUNCH = 60  # a miscompiled kernel may never end


def launch_of(kernel, plant):
    arguments = (f"u32={plant}", f"u32[{len(DATA)}]", f"u32[{ITEMS}]:zero")
    return Launch(kernel.name, f"{ITEMS}/{GROUP_SIZE}", arguments)


def results_of(run):
    dumps = [line.split() for line in run.output]
    return [[int(word) for word in words[2:]] for words in dumps if words[1:2] == ["2:"]]


def problems_of(host, name, cases, classert_options):
    """Launches each (kernel, plant) from one program, and holds the run against the model."""
    source = "\n".join(dict.fromkeys(kernel.source() for kernel, _ in cases))
    launches = [launch_of(*case) for case in cases]
    path, seconds = host.write(f"{name}.cl", source), SECONDS_A_LAUNCH * len(cases)
    run = host.run(path, launches, ["--dump"], classert_options, seconds).without_goto_records()
    if problems := run.trouble():
        return problems
    for number, ((kernel, plant), result) in enumerate(zip(cases, results_of(run), strict=True), 1):
        command = run.command_for(launch_of(kernel, plant))
        expected, faults = kernel.outcome(plant)
        lines = {("bounds", line_of(source, f"/* store {n} */")) for n in faults}
        records = run.records_of(number)
        if {(record["kind"], record.get("line")) for record in records} != lines:
            problems += [f"expected {lines or 'nothing'}, got {describe(records)}", command]
        if result != expected:
            problems += [f"expected {expected}, got {result}", command]
    return problems


def check_alone(host, name, kernel, plant, setting):
    title = f"{name}: the model's results and faults"
    problems = problems_of(host, name, [(kernel, 0), (kernel, plant)], [setting])
    if problems and problems_of(host, name, [(kernel, 0)], None):
        return title + host.census.leave_out(), []
    return title, problems


def check(host, name, cases, setting):
    """If the kernels' program fails, each is tried by itself."""
    host.census.add(len(cases))
    both = [(kernel, number) for kernel, plant in cases for number in (0, plant)]
    problems = problems_of(host, name, both, [setting])
    alone = [
        check_alone(host, f"{name}-{kernel.name}", kernel, plant, setting)
        for kernel, plant in (cases if problems else ())
    ]
    if any(failed or "# SKIP" in title for title, failed in alone):
        return alone
    return [(f"{name}: the model's results and faults in {len(cases)} kernels", problems)]


def check_divergent(host, name, cases, setting):
    """Each launch must end, and report a barrier that the model saw only some of a group reach."""
    source = "\n".join(kernel.source() for kernel, _ in cases)
    launches = [launch_of(kernel, 0) for kernel, _ in cases]
    path = host.write(f"{name}.cl", source)
    run = host.run(path, launches, [], [setting], SECONDS_A_LAUNCH * len(cases))
    problems = run.trouble()
    for number, (_, barriers) in enumerate(cases, 1):
        lines = {line_of(source, f"/* barrier {barrier} */") for barrier in barriers}
        records = run.records_of(number)
        if {r["kind"] for r in records} != {"barrier"} or not lines & {r["line"] for r in records}:
            problems.append(f"expected barrier at one of {lines}, got {describe(records)}")
            problems.append(run.command_for(launches[number - 1]))
    return [(f"{name}: each of {len(cases)} divergent barriers is found at its line", problems)]
