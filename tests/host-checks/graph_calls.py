"""The calls that the hosts of graphs.py are written in. Offsets and counts are in 32-bit words."""

import ctypes as c
import os
import threading
import time

cl = c.CDLL("libOpenCL.so.1")
Handle, Size, Bits = c.c_void_p, c.c_size_t, c.c_uint64
Box = Size * 3
SOURCE = b"""kernel void move(global const int *in, int from, global int *out, int to) {
    out[to + get_global_id(0)] = in[from + get_global_id(0)] + 1;
}"""


def call(name, *arguments):
    if status := getattr(cl, name)(*arguments):
        raise RuntimeError(f"{name}: error {status}")


def make(name, *arguments):
    function, status = getattr(cl, name), c.c_int()
    function.restype = Handle
    made = Handle(function(*arguments, c.byref(status)))
    if status.value:
        raise RuntimeError(f"{name}: error {status.value}")
    return made


def find_device():
    platform, _, index = os.environ.get("CLASSERT_DEVICE", "0").partition(":")
    platforms, devices = (Handle * 16)(), (Handle * 16)()
    call("clGetPlatformIDs", 16, platforms, None)
    call("clGetDeviceIDs", Handle(platforms[int(platform)]), Bits(0xFFFFFFFF), 16, devices, None)
    return Handle(devices[int(index or 0)])


device = find_device()
context = make("clCreateContext", None, 1, c.byref(device), None, None)
program = make("clCreateProgramWithSource", context, 1, c.byref(c.c_char_p(SOURCE)), None)
call("clBuildProgram", program, 0, None, None, None, None)
kernel = make("clCreateKernel", program, b"move")
host = (c.c_int * 512)()
views, queues, events, mappings = {}, [], [], {}


def in_bytes(*counts):
    return [Size(4 * count) for count in counts]


def begin():
    for name in "ab":
        views[name] = make("clCreateBuffer", context, Bits(1 << 5), *in_bytes(256), host)
    views["part"] = make("clCreateSubBuffer", views["a"], Bits(0), 0x1220, (Size * 2)(256, 512))


def end():
    flush()
    for each in queues:
        finish(each)
    for name, handles in (
        ("Event", events),
        ("CommandQueue", queues),
        ("MemObject", views.values()),
    ):
        for handle in handles:
            call(f"clRelease{name}", handle)
    events.clear()
    queues.clear()


def queue(out_of_order):
    queues.append(make("clCreateCommandQueue", context, device, Bits(out_of_order)))
    return queues[-1]


def flush():
    for each in queues:
        call("clFlush", each)


def ordering(waits):
    """The last three arguments of a command, whose event is then events[-1]."""
    flush()
    events.append(Handle())
    return len(waits), (Handle * len(waits))(*waits) if waits else None, c.byref(events[-1])


def enqueue(name, queue, waits, *arguments):
    call(f"clEnqueue{name}", queue, *arguments, *ordering(waits))
    return events[-1]


def read(queue, waits, view, start, count, at, blocks, name="ReadBuffer"):
    pointer = c.byref(host, 4 * at)
    return enqueue(name, queue, waits, views[view], blocks, *in_bytes(start, count), pointer)


def write(*arguments):
    return read(*arguments, "WriteBuffer")


def fill(queue, waits, view, start, count):
    pattern = c.byref(c.c_int(len(events)))
    return enqueue("FillBuffer", queue, waits, views[view], pattern, *in_bytes(1, start, count))


def copy(queue, waits, source, start, target, to, count):
    sizes = in_bytes(start, to, count)
    return enqueue("CopyBuffer", queue, waits, views[source], views[target], *sizes)


def copy_box(queue, waits, source, start, target, to, width, row, pitch):
    corners = [Box(4 * (at % row), at % pitch // row, at // pitch) for at in (start, to)]
    shape = [Box(4 * width, 2, 2), *in_bytes(row, pitch, row, pitch)]
    return enqueue("CopyBufferRect", queue, waits, views[source], views[target], *corners, *shape)


def launch(queue, waits, source, start, target, to):
    for index, value in enumerate([views[source], c.c_int(start), views[target], c.c_int(to)]):
        call("clSetKernelArg", kernel, index, Size(c.sizeof(value)), c.byref(value))
    return enqueue("NDRangeKernel", queue, waits, kernel, 1, None, c.byref(Size(16)), None)


def marker(queue, waits):
    return enqueue("MarkerWithWaitList", queue, waits)


def barrier(queue, waits):
    return enqueue("BarrierWithWaitList", queue, waits)


def map_words(queue, waits, view, start, count, writes, blocks):
    what = (views[view], blocks, Bits(2 if writes else 1), *in_bytes(start, count))
    pointer = make("clEnqueueMapBuffer", queue, *what, *ordering(waits))
    mappings[events[-1].value] = views[view], pointer
    return events[-1]


def unmap(queue, waits):
    """The last event to wait for is the map's."""
    return enqueue("UnmapMemObject", queue, waits, *mappings.pop(waits[-1].value))


def finish(queue):
    flush()
    call("clFinish", queue)


def wait(event):
    flush()
    call("clWaitForEvents", 1, c.byref(event))


def poll(event):
    flush()
    state = c.c_int(1)
    while state.value > 0:
        time.sleep(0.0002)
        call("clGetEventInfo", event, 0x11D3, Size(4), c.byref(state), None)


called = threading.Semaphore(0)
on_event = c.CFUNCTYPE(None, Handle, c.c_int, Handle)(lambda *_: called.release())


def callback(event):
    call("clSetEventCallback", event, 0, on_event, None)
    flush()
    called.acquire()


def gate():
    events.append(make("clCreateUserEvent", context))
    return events[-1]


def open_gate(event):
    call("clSetUserEventStatus", event, 0)
