"""Checks must change no result, and must find a planted fault at its line and nowhere else."""

from host import Launch, describe, line_of, without_driver_crashes

from .builder import GROUP_SIZE, ITEMS
from .kernels import program

DEFAULT_KINDS = ("bounds", "access", "division")
# The checks to turn on, and the kinds of planted fault that are then found.
DEFAULT = "default", DEFAULT_KINDS
ARITHMETIC = "+nan,overflow", (*DEFAULT_KINDS, "nan")
# A planted fault may well make a race too, so `uninit` is the only check that is added.
UNINIT = "+uninit", DEFAULT_KINDS


def launch_of(kernel, plant=0):
    return Launch(kernel.name, f"{ITEMS}/{GROUP_SIZE}", (f"i32={plant}", *kernel.arguments))


def compare_results(kernels, plain, checked, exact):
    problems = checked.trouble()
    for number, kernel in enumerate(kernels, 1):
        expected, actual = (
            [line for line in run.output if line.startswith(f"{kernel.name} ")]
            for run in (plain, checked)
        )
        command = checked.command_for(launch_of(kernel))
        if records := checked.records_of(number):
            problems += [f"false alarm: {describe(records)}", command]
        elif exact and actual != expected:
            differing = [line.split()[1] for line in expected if line not in actual]
            problems += [f"other results in arguments {', '.join(differing)}", command]
    return problems


def compare_faults(source, plants, kinds, run):
    problems = run.trouble()
    for number, (kernel, fault) in enumerate(plants, 1):
        records, line = run.records_of(number), line_of(source, fault.mark)
        expected = {(fault.kind, line)} if fault.kind in kinds else set()
        command = run.command_for(launch_of(kernel, fault.number))
        if {(record["kind"], record.get("line")) for record in records} != expected:
            wanted = f"{fault.kind} at line {line}" if expected else "nothing"
            problems += [f"{fault.form}: expected {wanted}, got {describe(records)}", command]
        elif not fault.is_collective and any(r["global_id"][0] != fault.item for r in records):
            problems += [f"{fault.form}: line {line} should name work-item {fault.item}", command]
    return problems


def check(host, name, kernels, prove, checks, kinds):
    """Runs the kernels as one program, and returns (description, problems) for each test."""
    options = ["--options", f"-w {host.generic_option}".strip()]

    def run_plainly(some):
        path = host.write(f"{name}.cl", program(some, host.has_doubles))
        return host.run(path, [launch_of(kernel) for kernel in some], options)

    host.census.add(len(kernels))
    plain, remark = run_plainly(kernels), ""
    if plain.status:
        kernels, remark = without_driver_crashes(host, kernels, run_plainly)
        plain = run_plainly(kernels)
    if plain.trouble():
        return [(f"{name}{remark} runs without classert", plain.trouble())]

    source = program(kernels, host.has_doubles)
    path = host.write(f"{name}.cl", source)
    correct = [launch_of(kernel) for kernel in kernels]
    plants = [(kernel, fault) for kernel in kernels for fault in kernel.faults]
    faulty = [launch_of(kernel, fault.number) for kernel, fault in plants]
    setting, title = [prove, f"--checks={checks}"], f"{name}{remark} with --checks={checks}"
    # NVIDIA fuses a product into a later sum, but not once the nan check has looked at it.
    exact = "nan" not in kinds or "NVIDIA" not in host.name
    checked = host.run(path, correct, options, setting).without_goto_records()
    harms = compare_results(kernels, plain, checked, exact)
    checked = host.run(path, faulty, options, setting).without_goto_records()
    misses = compare_faults(source, plants, kinds, checked)
    return [
        (f"{title}: {'same results and ' if exact else ''}no report", harms),
        (f"{title}: each of {len(plants)} faults is found at its line", misses),
    ]
