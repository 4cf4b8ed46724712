"""A launch is reported exactly when the oracle says that it leaves its object."""

from host import describe, line_of, without_driver_crashes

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


def program(kernels):
    return "\n".join(kernel.source() for kernel in kernels)


def check(host, name, kernels, prove):
    """Runs the kernels as one program, and returns (description, problems) for each test."""

    def run(some, options=None):
        """Without classert, only the launches that are safe."""
        launches = [t.launch for k in some for t in k.trials if options or not t.is_faulty]
        return host.run(host.write(f"{name}.cl", program(some)), launches, HOST_OPTIONS, options)

    host.census.add(len(kernels))
    done, remark = run(kernels, [prove]), ""
    if done.trouble() and run(kernels).status:
        kernels, remark = without_driver_crashes(host, kernels, run)
        done = run(kernels, [prove])

    trials = [trial for kernel in kernels for trial in kernel.trials]
    safe = sum(not trial.is_faulty for trial in trials)
    title = f"{name}{remark}: {len(trials) - safe} launches are reported, and {safe} are not"
    tests = [(title, compare(program(kernels), trials, done))]
    if prove == "--prove=never":
        return tests
    # If nothing were proved, the first test would say nothing about proofs.
    proved = done.proved_launches()
    problems = [] if proved >= safe / 10 else ["too few to test the proofs"]
    return [*tests, (f"{name}: {proved} of the {safe} safe launches are proved", problems)]
