"""Makes pages of real runs, uses them by keyboard, and prints TAP."""

import os
import subprocess
import sys
from pathlib import Path

from browser import Browser

CLASSERT, LAUNCH = sys.argv[1:]
LINES = Path("kernels.cl").read_text().splitlines()
results = []


def check(title, actual, expected):
    results.append(actual == expected)
    print(f"{'ok' if results[-1] else 'not ok'} {len(results)} - {title}")
    if not results[-1]:
        print(f"# got {actual!r}\n# not {expected!r}")


def line_of(comment):
    return next(str(n) for n, text in enumerate(LINES, 1) if text.endswith(comment))


def open_run(options, launches, file="kernels.cl"):
    command = [CLASSERT, "run", "--html", "page.html", *options.split()]
    command += ["--", LAUNCH, file, *launches.split()]
    subprocess.run(command, capture_output=True, check=False)
    browser.open("page.html")


def keep_screenshots(name):
    for scheme in ("dark", "light") if "SCREENSHOTS" in os.environ else ():
        browser.set_scheme(scheme)
        browser.save_screenshot(Path(os.environ["SCREENSHOTS"], f"{name}-{scheme}.png"))


def marked(sort):
    return browser.each(f".source .{sort} td:first-child")


def tables():
    """Each table of the details by its heading, as one text."""
    rows = "[...e.rows].map(r => r.cells[0].textContent + '=' + r.cells[1].textContent)"
    code = f"[e.previousSibling.textContent, {rows}.join(' ')]"
    return dict(browser.each(".details table", code))


def step():
    return browser.each("output")[0]


def test_faults():
    open_run(
        "--checks=+race",
        "border 40x24/8x8 i32[1] i32=40 i32=24 -- layers 4x4x4/2x2x2 i32[1] "
        "-- smooth 8/8 i32[8] local[32]",
    )
    check("faults are listed by cause", browser.each("nav h3"), ["Faults (4)"])
    check("the first is beside its source", marked("failed"), [line_of("last column")])
    check(
        "with its pictures",
        browser.each("figcaption"),
        ["24 failures at x 39, y 0 to 23.", "24 failures at x 7, y 0 to 7."],
    )
    edges = browser.each(
        "figure",
        "[...e.querySelectorAll('g')].map(g => g.getBBox())"
        ".map(b => Math.round(b.x + b.width))",
    )[0]
    check("which is a border", (len(edges), len(set(edges))), (25, 1))
    keep_screenshots("fault")
    browser.press("ArrowDown", "ArrowDown")
    check(
        "a third axis has panels",
        (
            len(browser.each("figure:first-of-type .ground rect")),
            browser.each("figcaption")[0],
        ),
        (
            6,
            "4 failures at x 0 to 3, y 1, z 2. Each panel is one layer of cells along z.",
        ),
    )
    browser.press("p", "p")
    check(
        "p leads to the host's line",
        "launch.c" in browser.each(".source .place")[0],
        True,
    )
    browser.press("ArrowDown")
    before = browser.each(".own button")
    browser.press("ArrowRight")
    check(
        "the arrows go through the faults with one cause",
        (
            browser.each(".members button", "e.ariaCurrent")[:2],
            browser.each(".own button") == before,
        ),
        (["false", "true"], False),
    )
    colours = set()
    for scheme in ("dark", "light"):
        browser.set_scheme(scheme)
        colours.add(browser.each("body", "getComputedStyle(e).backgroundColor")[0])
    check("the page is light or dark", len(colours), 2)


def test_trace():
    open_run("--trace 1:6 --trace fault", "steps 8 i32[8]:iota i32[7]")
    for _ in range(20):
        if browser.evaluate("!document.activeElement.closest('.traces')"):
            browser.press("Tab")
    browser.press("Enter")
    check(
        "a fault leads to its trace, which opens at the failure",
        (marked("failed"), browser.each(".details .fault")),
        ([line_of("stores")], ["out-of-bounds write: count[7]"]),
    )
    browser.press("ArrowUp", "ArrowRight")
    start = (marked("current"), tables())
    check(
        "a step shows its variables and reads",
        (
            start[0],
            start[1]["Variables of steps()"],
            "start[6]=6" in start[1]["Read in this step"],
        ),
        ([line_of("starts")], "n=6 turns=0", True),
    )
    browser.press(*["ArrowRight"] * 5)
    check(
        "a callee has its own variables, and may assign its caller's",
        (
            marked("current"),
            tables()["Variables of next()"],
            tables()["Variables of steps()"],
        ),
        ([line_of("counts")], "n=6 turns=&turns after=3", "n=6 turns=1 before=6"),
    )
    keep_screenshots("trace")
    browser.press("n")
    check(
        "n goes to the next turn",
        tables()["Variables of steps()"],
        "n=3 turns=2 before=3",
    )
    browser.press("N", *["ArrowLeft"] * 5)
    check("stepping back undoes the steps", (marked("current"), tables()), start)
    browser.press(*["Shift+ArrowRight"] * 3)
    check("Shift steps over a call", marked("current"), [line_of("calls")])
    browser.press("End")
    check(
        "a loop's variable ends with it, and namesakes are told apart",
        (tables()["Variables of steps()"], tables()["Written to memory"]),
        (
            f"n of line {line_of('starts')}=1 n of line {line_of('hides')}=-8 turns=8",
            "count[6]=8",
        ),
    )


def test_long_traces():
    open_run("--trace 1:0", "sum 1 i32[34000] i32=34000")
    browser.press("End")
    memory = tables()["Written to memory (the latest 40 elements)"].split()
    check(
        "a long trace has its last step, in a small document",
        (step(), memory[-1], len(memory), len(browser.each("*", "0")) < 1000),
        ("step 102,004 of 102,004", "out[33999]=102000", 40, True),
    )
    browser.press("PageUp")
    check("PgUp goes back", step(), "step 101,904 of 102,004")
    open_run("--trace 1:0 --trace-buffer 16K", "sum 1 i32[34000] i32=34000")
    browser.press("End")
    check(
        "no value from before lost steps is shown",
        tables()["Variables of sum()"],
        "i=34000 total=102000",
    )


def test_large_launch():
    open_run("", "border 10000x10000/100x1 i32[1] i32=10000 i32=0")
    check(
        "a launch of 10^8 work-items has its picture",
        browser.each("figcaption")[0],
        "10,000 failures at x 9984 to 9999, y 0 to 9999. A cell is 256 × 256.",
    )


def test_many_faults():
    body = "".join(f"    a[{n}] = 1;\n" for n in range(1, 1001))
    Path("many.cl").write_text(f"kernel void many(global int *a)\n{{\n{body}}}\n")
    open_run("--checks=bounds", "many 1 i32[1]", "many.cl")
    browser.press(*["ArrowDown"] * 40)
    check(
        "1,000 faults are listed, and one with no picture says so",
        (browser.each("nav h3"), marked("failed"), browser.each(".details .faint")),
        (["Faults (1,000)"], ["43"], ["No picture was kept for this check."]),
    )


def test_difference():
    code = "kernel void k(global int *out, int n) {{ out[get_global_id(1) * 40 + get_global_id(0)] = {}; }}"
    for option, value in (("--record", "1"), ("--compare", "get_global_id(0) < 39")):
        Path("k.cl").write_text(code.format(value))
        open_run(f"{option} recording", "k 40x24 i32[960] i32=40", "k.cl")
    lefts = browser.each(".cell rect", "e.getAttribute('x')")
    check(
        "a difference has its picture, in which the buffer's last column is one",
        (
            browser.each("nav h3"),
            browser.each("figcaption"),
            len(lefts),
            len(set(lefts)),
        ),
        (
            ["Differences (1)"],
            ["24 differences in out[39 to 959]. A row is 40."],
            24,
            1,
        ),
    )
    keep_screenshots("difference")


def test_text():
    markup = "</script><!--<script><img src=x onerror=alert(1)>&amp;é"
    name = "<b>&lt;'é.cl"
    source = f"kernel void k(global int *a)\n{{\n    a[1] = 1; // {markup}"
    Path(name).write_bytes(
        b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode() + b"\xff\r\n}"
    )
    open_run("--trace 1:0", "k 1 i32[1]", f"./{name}")
    for title in ("a fault", "a trace"):
        check(
            f"names and source stay text in {title}",
            (
                browser.each(".source td + td")[2].split("// ")[1][: len(markup) + 4],
                name in browser.each("h2")[0],
                browser.each("img, b"),
            ),
            (markup + "\\xff", True, []),
        )
        browser.press("ArrowDown")


browser = Browser("profile")
try:
    test_faults()
    test_trace()
    test_long_traces()
    test_large_launch()
    test_many_faults()
    test_difference()
    test_text()
    check("no page has an error, or fetches anything", browser.troubles, [])
finally:
    browser.close()
print(f"1..{len(results)}")
