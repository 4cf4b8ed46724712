"""Under any choice of checks, correct kernels must give their own results, and nothing else.

The kernels run as one program. If that fails, each runs by itself, to find those to blame. Random
kernels find bugs in drivers too, so one that fails without classert is left out.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from host import Launch, describe


@dataclass(frozen=True)
class Sample:
    """A correct kernel."""

    source: str
    launch: Launch
    output: list | None = None  # what a model says that the host prints; or None, to ask the driver
    smaller: Callable = tuple  # gives the correct samples that have one statement less

    @property
    def name(self):
        return self.launch.kernel


@dataclass
class Trial:
    """One way of running samples."""

    host: object
    name: str
    options: list  # for classert
    host_options: list
    seconds: float  # for each sample
    variables: dict = field(default_factory=dict)

    def run(self, samples, options):
        name = f"{self.name}-{samples[0].name}" if len(samples) == 1 else self.name
        path = self.host.write(f"{name}.cl", "\n".join(sample.source for sample in samples))
        launches, seconds = [sample.launch for sample in samples], self.seconds * len(samples)
        run = self.host.run(path, launches, self.host_options, options, seconds, **self.variables)
        return run.without_goto_records()

    def output_alone(self, samples):
        """What the host prints without classert, or None if it fails."""
        run = self.run(samples, None)
        known = all(sample.output is not None for sample in samples)
        is_wrong = known and run.output != [line for sample in samples for line in sample.output]
        return None if run.status or is_wrong else run.output

    def failure(self, samples):
        """How the samples fail under classert: a few words, and then the details."""
        if any(sample.output is None for sample in samples):
            expected = self.output_alone(samples)
        else:
            expected = [line for sample in samples for line in sample.output]
        run = self.run(samples, self.options)
        command = run.command_for(*(sample.launch for sample in samples))
        if run.ending():
            return [run.ending(), *run.trouble(), command]
        if run.records:
            return [f"a false {run.records[0]['kind']} record", describe(run.records), command]
        if run.output != expected:
            lines = [line[:300] for line in run.output if line not in (expected or ())]
            return ["other results than alone", *lines, command]
        return ["lines that the host does not print alone", *run.stray, command] * bool(run.stray)

    def shrink(self, sample, words):
        """Deletes statements for as long as the sample fails in the same way."""
        tried, done = {sample.source}, 0
        while True:
            # What could not be deleted from the larger sample is tried last.
            candidates = list(sample.smaller())
            for at in (*range(done, len(candidates)), *range(min(done, len(candidates)))):
                if (candidate := candidates[at]).source in tried:
                    continue
                tried.add(candidate.source)
                if self.failure([candidate])[:1] == [words] and self.output_alone([candidate]):
                    sample, done = candidate, at
                    break
            else:
                return sample


def check(trial, samples, shrinks):
    """Returns (description, problems) for each test."""
    title = trial.name
    trial.host.census.add(len(samples))
    failure = trial.failure(samples)
    if not failure:
        return [(f"{title}: {', '.join(sample.name for sample in samples)} unharmed", [])]

    tests, kept = [], []
    for sample in samples:
        if not trial.output_alone([sample]):
            tests.append((f"{title}: {sample.name}{trial.host.census.leave_out()}", []))
            continue
        kept.append(sample)
        problems = failure if len(samples) == 1 else trial.failure([sample])
        if problems and shrinks:
            sample = trial.shrink(sample, problems[0])
            problems = trial.failure([sample]) or problems
        source = sample.source.splitlines() if problems else []
        tests.append((f"{title}: {sample.name} unharmed", [*problems, *source]))
    if len(kept) > 1 and not any(problems for _, problems in tests):
        if trial.output_alone(kept):
            problems = failure if kept == samples else trial.failure(kept)
            tests.append((f"{title}: unharmed as one program", problems))
        else:
            tests.append((f"{title}: as one program{trial.host.census.leave_out()}", []))
    return tests
