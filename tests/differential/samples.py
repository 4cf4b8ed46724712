"""The correct kernels of each generator, as harmless.py takes them."""

import forms.check
import forms.kernels
import groups.check
import groups.kernels
import idioms.kernels
import idioms.model
import idioms.tree
from harmless import Sample

STATEMENTS = 4  # of a kernel of forms; with every check, a longer one takes PoCL long to build


def of_idiom(kernel):
    def smaller():
        for candidate in kernel.edited(idioms.tree.simpler):
            try:
                if (sample := of_idiom(candidate)).output:
                    yield sample
            except idioms.model.Wrong:
                continue

    return Sample(kernel.source(), kernel.launch(), idioms.model.output_of(kernel), smaller)


def of_idioms(host, rng):
    return map(of_idiom, idioms.kernels.generate(rng))


def of_groups(host, rng):
    for kernel, _ in groups.kernels.generate(rng):
        yield Sample(kernel.source(), groups.check.launch_of(kernel, 0), kernel.output())


def of_forms(host, rng):
    for kernel in forms.kernels.generate(rng, host.has_doubles, host.has_generic, STATEMENTS, 0):
        source = forms.kernels.program([kernel], host.has_doubles)
        yield Sample(source, forms.check.launch_of(kernel))
