"""A sweep's index.html, opened from disk in headless Chromium."""
import html
import json
import os
import re
import shlex
import subprocess

import pytest

from harness import moonlit, write

MARKUP = "</script><img id=planted src=x><!-- it's \"$HOME\" & more"
SCENE = f"""
local note = ml.param("note", "plain", {{ sweep = {{ "plain", [==[{MARKUP}]==] }} }})
local size = ml.param("size", 1, {{ sweep = {{ 0.5, 1 }} }})
local power = ml.param("power", 1, {{ sweep = {{ 1, 2, 4 }} }})
assert(note == "plain" or size == 1 or power > 1, note)
ml.sphere {{ radius = size, material = {{ base_color = note == "plain" and "tomato" or "teal" }} }}
ml.directional_light {{ direction = {{ -1, -1, -1 }}, intensity = power }}
function ml.measure(image) return {{ square = power ^ 2, ["<b id=planted>"] = size }} end
"""
# Runs after the page's own script, acts as a reader would, and leaves what it saw in the document.
READER = """<script>
const all = (selector) => [...document.querySelectorAll(selector)], one = (selector) => document.querySelector(selector);
const pick = (selector, value) => { one(selector).value = value; one(selector).dispatchEvent(new Event("input")); };
const look = () => ({
  summary: one("#summary").textContent,
  controls: all("#controls input, #controls select").map((c) => c.type === "range" ? +c.max + 1 : [...c.options].map((o) => o.text)),
  labels: all("#controls span").map((span) => span.textContent),
  picture: one("#picture").hidden ? null : one("#picture").getAttribute("src"),
  width: one("#picture").naturalWidth,
  failure: one("#failure").textContent,
  grid: all("#grid tr").slice(1).map((row) => [...row.querySelectorAll("td")].map((td) => td.querySelector("img")?.getAttribute("src"))),
  plots: Object.fromEntries(all("#plots svg").map((svg) => [svg.querySelector("text").textContent,
    [...svg.querySelectorAll("circle")].map((dot) => [+dot.getAttribute("cx"), +dot.getAttribute("cy")])])),
  command: one("#command").textContent,
  planted: all("#planted").length,
});
addEventListener("load", () => {
  const seen = { opened: look() };
  one("#hold").click();
  pick("#axis-0", 1);
  seen.failed = look();
  all("#grid td")[4].click();
  seen.clicked = look();
  pick("#axis-2", 2);
  pick("#output", "normal.png");
  seen.normals = look();
  pick("#output", "color.png");
  one("#flip").click();
  seen.flipped = look();
  document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));
});
</script>"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    write(folder / "my scene.lua", SCENE)
    moonlit("sweep", "my scene.lua", "--size", "24x16", "--save", "color.png,normal.png", "-o", "cells", cwd=folder, status=1)
    return folder


@pytest.fixture(scope="module")
def seen(folder):
    page = write(folder / "cells/read.html", (folder / "cells/index.html").read_text() + READER)
    command = ["chromium", "--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update",
               f"--user-data-dir={folder / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0), "--dump-dom", page.as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    found = re.search(r"<output>(.*)</output>", done.stdout, re.S)
    assert found, done.stderr
    return json.loads(html.unescape(found[1]))


def test_each_axis_has_a_control(seen):
    assert seen["opened"]["summary"] == "12 cells, of which 1 failed"
    assert seen["opened"]["controls"] == [["plain", MARKUP], 2, 3, ["color.png", "normal.png"]]
    assert (seen["opened"]["picture"], seen["opened"]["width"]) == ("0000.png", 24)
    assert seen["normals"]["picture"] == "0011.normal.png"


def test_the_grid_shows_the_last_two_axes_and_chooses_a_cell(seen):
    assert seen["opened"]["grid"] == [["0000.png", "0001.png", "0002.png"], ["0003.png", "0004.png", "0005.png"]]
    assert seen["failed"]["grid"] == [[None, "0007.png", "0008.png"], ["0009.png", "0010.png", "0011.png"]]
    assert seen["clicked"]["picture"] == "0010.png"
    assert seen["clicked"]["labels"][1:] == ["size = 1", "power = 2"]


def test_flip_goes_back_to_the_held_cell(seen):
    assert seen["flipped"]["picture"] == "0000.png"


def test_a_measure_is_plotted_to_scale(seen):
    (x1, y1), (x2, y2), (x4, y4) = seen["opened"]["plots"]["square"]
    assert x1 < x4 and y1 > y4
    assert (x2 - x1) / (x4 - x1) == pytest.approx((2 - 1) / (4 - 1))
    assert (y2 - y1) / (y4 - y1) == pytest.approx((4 - 1) / (16 - 1))


@pytest.mark.parametrize("moment", ["opened", "clicked", "normals"])
def test_the_command_renders_the_cell_again(seen, folder, moment):
    program, *args = shlex.split(seen[moment]["command"])
    assert program == "moonlit"
    moonlit(*args, cwd=folder)
    name = seen[moment]["picture"]
    assert (folder / name).read_bytes() == (folder / "cells" / name).read_bytes()


def test_markup_in_values_measures_and_errors_stays_text(seen):
    assert seen["failed"]["labels"][0] == f"note = {MARKUP}"
    assert seen["failed"]["picture"] is None and MARKUP in seen["failed"]["failure"]
    assert set(seen["opened"]["plots"]) == {"square", "<b id=planted>"}
    assert not any(look["planted"] for look in seen.values())
