"""A launch is reported exactly when the oracle says that it leaves its object."""

from host import describe, line_of

HOST_OPTIONS = ["--dump", "--options", "-w"]


def wrong_sums(trial, line):
    """Whether the device read other elements than the oracle said it would."""
    values = line.split()[2:]
    return any(int(values[slot]) != expected for slot, expected in trial.sums.items())


def compare(source, trials, run):
    problems = run.trouble()
    results = [line for line in run.output if line.split()[1:2] == ["0:"]]
    failed = set()
    for number, (trial, result) in enumerate(zip(trials, results), 1):
        records, line = run.records_of(number), line_of(source, trial.mark)
        expected = {("bounds", line)} if trial.is_faulty else set()
        if {(record["kind"], record.get("line")) for record in records} != expected:
            problem = f"line {line} touches {trial.note}, but classert reports {describe(records)}"
        elif not trial.is_faulty and wrong_sums(trial, result):
            problem = f"line {line} should touch {trial.note}, but the sums are different"
        else:
            continue
        if trial.launch.kernel not in failed:
            failed.add(trial.launch.kernel)
            problems += [problem, run.command_for(trial.launch)]
    if len(results) < len(trials):
        problems += ["the host stopped at", run.command_for(trials[len(results)].launch)]
    return problems


def check(host, name, kernels):
    """Runs the kernels as one program, and returns (description, problems) for each test."""
    source = "\n".join(kernel.source() for kernel in kernels)
    path = host.write(f"{name}.cl", source)
    trials = [trial for kernel in kernels for trial in kernel.trials]
    launches = [trial.launch for trial in trials]
    safe = sum(not trial.is_faulty for trial in trials)

    tests, proved = [], {}
    for when in ("always", "never"):
        run = host.run(path, launches, HOST_OPTIONS, [f"--prove={when}"])
        proved[when] = run.proved_launches()
        title = f"{len(trials) - safe} launches are reported, and {safe} are not"
        tests.append((f"{name} with --prove={when}: {title}", compare(source, trials, run)))
    # If nothing were proved, the first test would say nothing about proofs.
    problems = [] if proved["always"] >= safe / 10 else ["too few to test the proofs"]
    tests.append((f"{name}: {proved['always']} of the {safe} safe launches are proved", problems))
    return tests
