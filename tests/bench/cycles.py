"""cycles.py: sets the path tracer against Blender's Cycles, by the noise that is left after a given time.

A renderer's cost is its CPU seconds times the relative variance between two seeds. It needs Debian's `blender`.
"""
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from cycles_scenes import SCENES, write_skies

HERE = Path(__file__).resolve().parent
MOONLIT = HERE.parents[1] / "build/moonlit"
SIZE, PATHS = (96, 64), 512


def lua(value):
    if isinstance(value, dict):
        return "{ %s }" % ", ".join(f"{name} = {lua(item)}" for name, item in value.items())
    return "{ %s }" % ", ".join(map(lua, value)) if isinstance(value, (list, tuple)) else json.dumps(value)


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def in_moonlit(things, seed, folder, paths=PATHS):
    """Its seconds are the whole process's."""
    settings = {"size": SIZE, "renderer": "path", "paths": paths, "multiscatter": False}
    (folder / "scene.lua").write_text("".join(f"ml.{kind} {lua(fields)}\n" for kind, fields in [("settings", settings), *things]))
    before = children_seconds()
    subprocess.run([MOONLIT, "render", "scene.lua", "--seed", str(seed), "-o", "picture.npy"], cwd=folder, check=True, capture_output=True)
    return children_seconds() - before, np.load(folder / "picture.npy")


def in_cycles(things, seed, folder):
    (folder / "job.json").write_text(json.dumps({"things": things, "size": SIZE, "paths": PATHS, "seed": seed, "output": "picture.npy"}))
    # Debian's Blender looks for numpy only where it is told to.
    environment = {**os.environ, "PYTHONPATH": str(Path(np.__file__).parents[1])}
    command = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", HERE / "cycles_in_blender.py", "--", "job.json"]
    done = subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, text=True)
    return float(re.search(r"CPU seconds (\S+)", done.stdout)[1]), np.load(folder / "picture.npy")


def measure(render, things, folder):
    """Seconds, relative variance, and the mean light."""
    (first_seconds, first), (second_seconds, second) = (render(things, seed, folder) for seed in (1, 2))
    mean = (first + second) / 2
    return (first_seconds + second_seconds) / 2, float(((first - second) ** 2 / 2 / (mean ** 2 + 0.01)).mean()), mean.mean()


def many_lights(folder):
    """Seconds for one lamp, a thousand lamps, and a glowing ball of 10,000 triangles, in the box."""
    box = [thing for thing in SCENES["box"] if thing[0] != "area_light"]
    places = np.random.default_rng(1).uniform([-1.3, 1.5, -1], [1.3, 2.1, 1], (1000, 3)).tolist()
    lamps = [("point_light", {"position": place}) for place in places]
    ball = ("sphere", {"radius": 0.2, "segments": 102, "position": [0, 1.8, 0], "material": {"emission": 20}})
    return [in_moonlit(box + lights, 1, folder, 128)[0] for lights in (lamps[:1], lamps, [ball])]


def report():
    print("| Scene | moonlit, s | Variance | Cycles, s | Variance | Mean light over Cycles' | Ratio |\n|---|---|---|---|---|---|---|")
    ratios = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_skies(folder)
        for scene, things in SCENES.items():
            ours, theirs = measure(in_moonlit, things, folder), measure(in_cycles, things, folder)
            ratios.append(theirs[0] * theirs[1] / (ours[0] * ours[1]))
            print(f"| {scene} | {ours[0]:.1f} | {ours[1]:.2e} | {theirs[0]:.1f} | {theirs[1]:.2e} | "
                  f"{ours[2] / theirs[2]:.3f} | {ratios[-1]:.1f}× |", flush=True)
        print(f"\nThe geometric mean is {geometric_mean(ratios):.1f}×; the floor is 2×, and the aim 5×.")
        print("One lamp: %.1f s. 1000 lamps: %.1f s. 10,000 glowing triangles: %.1f s." % tuple(many_lights(folder)))
    return min(ratios) >= 1 and geometric_mean(ratios) >= 2


if __name__ == "__main__":
    sys.exit(not report())
