"""bench.py [ROUNDS [PART...]]: times the workloads in moonlit and in its peers by turns. See PARTS."""
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import crossings
import from_python
import tracers
import truth

HERE = Path(__file__).resolve().parent
MOONLIT, FRAMES, ORBIT = (HERE.parents[1] / "build" / name for name in ("moonlit", "frames", "orbit"))
MATERIAL = "{ base_color: 0.5, roughness: %s }"


def output(*command, cwd=None, **env):
    return subprocess.run(list(map(str, command)), cwd=cwd, env=os.environ | env,
                          check=True, capture_output=True, text=True).stdout


def whole_process(*command):
    """Milliseconds, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return 1000 * (time.perf_counter() - start), usage.ru_maxrss / 1024


def three(workload, steps):
    return json.loads(output("node", HERE / "three/three.js", workload, steps, "three").splitlines()[-1])


def frame(workload, steps, *pins, **env):
    return float(output(FRAMES, HERE / f"{workload}.lua", steps, *pins, **env).split()[0])


def tenfold_objects():
    """Ten copies of objects.lua in one scene, each a step further off."""
    source = (HERE / "objects.lua").read_text().replace("z - 49.5", "z - 49.5 - copy / 10")
    Path("many.lua").write_text(f"local updates = {{}}\nfor copy = 1, 10 do\n{source}\nupdates[copy] = ml.update\nend\n"
                                "function ml.update(t) for _, update in ipairs(updates) do update(t) end end\n")
    return float(output(FRAMES, "many.lua", 6))


def sweep(workload, *options):
    shutil.rmtree("cells", ignore_errors=True)
    return whole_process(MOONLIT, "sweep", HERE / f"{workload}.lua", "-o", "cells", *options)


def first_picture():
    return whole_process(MOONLIT, "render", HERE / "sweep.lua", "-o", "first.png")[0]


def f3d_picture(around=64, rings=32):
    with open("ball.obj", "w") as ball:
        for ring in range(rings + 1):
            for step in range(around):
                down, turn = math.pi * ring / rings, 2 * math.pi * step / around
                print("v", math.sin(down) * math.cos(turn), math.cos(down), math.sin(down) * math.sin(turn), file=ball)
        for corner in range(around * rings):
            beside = corner - corner % around + (corner + 1) % around
            print("f", corner + 1, beside + 1, beside + around + 1, corner + around + 1, file=ball)
    return whole_process("f3d", "ball.obj", "--dry-run", "--resolution=512,512", "--output=f3d.png")[0]


def save_to_picture(name, text_for, scene, saves=9):
    """From writing a file that the scene uses, with a new number in it, to the new PNG of `render --watch`."""
    material, picture = Path(name), Path("watched.png")
    material.write_text(text_for(1))
    picture.unlink(missing_ok=True)
    Path("watched.lua").write_text(scene)
    watcher = subprocess.Popen([MOONLIT, "render", "watched.lua", "--watch", "-o", picture], stderr=subprocess.DEVNULL)
    times = []
    try:
        for save in range(saves + 1):
            start = time.perf_counter()
            if save:
                material.write_text(text_for(save / 10))
            while not picture.exists():
                assert watcher.poll() is None
                time.sleep(0.001)
            times.append(1000 * (time.perf_counter() - start))
            picture.unlink()
            time.sleep(0.1)
    finally:
        watcher.terminate()
        watcher.wait()
    return median(times[1:])


# Work, what it is set against, the floor of the ratio, and the two timings.
ROWS = [
    ("first picture, whole process", "three.js", 8, first_picture, lambda: three("sweep", 1)["total_ms"]),
    ("first picture, whole process", "f3d", 2, first_picture, f3d_picture),
    ("sweep.lua, 64 cells written", "three.js", 3.2, lambda: sweep("sweep")[0], lambda: three("sweep", 64)["total_ms"]),
    ("relight.lua, 64 cells written", "three.js", 7, lambda: sweep("relight")[0], lambda: three("relight", 64)["total_ms"]),
    ("lights.lua, 64 lamps, a frame", "three.js", 8, lambda: frame("lights", 20), lambda: three("lights", 6)["step_ms"]),
    ("objects.lua, a frame", "three.js", 1.2, lambda: frame("objects", 20), lambda: three("objects", 20)["step_ms"]),
    ("lights.lua, 1024 lamps, a frame", "no culling", 20, lambda: frame("lights", 6, "lights=1024"),
     lambda: frame("lights", 2, "lights=1024", "settings.light_culling=false")),
]


def peers(rounds):
    print("| Work | moonlit, ms | Against | ms | Ratio | Floor |\n|---|---|---|---|---|---|")
    for work, against, floor, ours, theirs in ROWS:
        pairs = [(ours(), theirs()) for _ in range(rounds)]
        own, other = (median(times) for times in zip(*pairs))
        print(f"| {work} | {own:.0f} | {against} | {other:.0f} | {other / own:.1f}× | {floor}× |", flush=True)


def scaling(rounds):
    scene = (HERE / "sweep.lua").read_text() + 'ml.sphere { radius = 1.01, material = "paint" }\n'
    print(f"\nA saved material to its PNG: {save_to_picture('paint.json5', lambda x: MATERIAL % x, scene):.0f} ms.")
    print(f"A frame of the showcase: {float(output(FRAMES, 'showcase', 8)):.0f} ms.")
    for preset in ("velvet", "gold", "glass"):
        times = [whole_process(MOONLIT, "render", preset, "-o", "preview.png")[0] for _ in range(rounds)]
        print(f"The preview of {preset}: {median(times):.0f} ms.")
    few, many = sweep("sweep"), sweep("sweep", "--vary", "roughness=0.1:1:80", "--vary", "metallic=0:1:8")
    print(f"64 cells: {few[0]:.0f} ms and {few[1]:.0f} MB. 640 cells: {many[0]:.0f} ms and {many[1]:.0f} MB.")
    print(f"64 lamps: {frame('lights', 10):.0f} ms a frame. 640 lamps: {frame('lights', 10, 'lights=640'):.0f} ms.")
    print(f"10,000 objects: {frame('objects', 10):.0f} ms a frame. 100,000 objects: {tenfold_objects():.0f} ms.")


LONG_SWEEPS = {
    "A parameter": "ml.sphere { radius = ml.param('x', 1) } -- --vary x=1:2:N",
    "Each entry of `ml.files`": "local all = ml.files 'N/*.json5' ml.sphere { material = ml.param('x', all[1], { sweep = all }) } --",
    "A declared axis": "ml.sphere { radius = ml.param('x', 1, { sweep = ml.linspace(1, 2, N) }) } --",
    "`time`": "local ball = ml.sphere {} function ml.update(t) ball.position.x = math.sin(t) end -- --vary time=0:Ne-1:N",
}


def long_sweeps(rounds):
    print("\n| A sweep over | 400 cells, ms | 4000 cells, ms |\n|---|---|---|")
    for count in 400, 4000:
        os.mkdir(str(count))
        for n in range(count):
            Path(f"{count}/{n}.json5").write_text(MATERIAL % (n / count))

    def duration(source, count):
        Path("long.lua").write_text(source := source.replace("N", str(count)))
        shutil.rmtree("cells", ignore_errors=True)
        return whole_process(MOONLIT, "sweep", "long.lua", "--size", "8x8", "-o", "cells", *source.partition(" --")[2].split())[0]

    for work, source in LONG_SWEEPS.items():
        few, many = (median(duration(source, count) for _ in range(rounds)) for count in (400, 4000))
        print(f"| {work} | {few:.0f} | {many:.0f} |", flush=True)


FEATURES = {
    "plain": "A spot light and an environment", "shadow": "with the spot's shadow", "gobo": "with a gobo", "ball": "with a `radius`",
    "area": "An area light in its place", "area_shadow": "with its shadow", "environment": "Shadows of the environment",
    "occlusion": "Ambient occlusion", "sky": "A sky whose sun moves", "bloom": "Bloom", "lens": "Depth of field, at 16 samples",
    "glass": "A glass ball", "indirect": "`indirect`",
}


def features(rounds):
    print("\n| `lamps.lua` | A frame, ms | At 1920×1080 | From Python | Orbiting, pictures a second |\n|---|---|---|---|---|")
    for feature, meaning in FEATURES.items():
        small, large = (frame("lamps", 2 * rounds + 2, f"feature={feature}", *size) for size in ((), ["settings.size=1920x1080"]))
        called = from_python.frame(HERE / "lamps.lua", 2 * rounds + 2, feature=feature)
        rate, share, *_ = orbit(HERE / "lamps.lua", 1280, 720, f"feature={feature}")
        print(f"| {meaning} | {small:.0f} | {large:.0f} | {called:.0f} | {rate:.0f}, at {share:.0%} |", flush=True)


def fog(rounds):
    clear, foggy = (frame("fog", 2 * rounds + 2, f"density={density}") for density in (0, 0.05))
    print("\n| `fog.lua`, a frame | In clear air, ms | In fog, ms | Ratio | At most |\n|---|---|---|---|---|")
    print(f"| Four spots with shadows | {clear:.0f} | {foggy:.0f} | {foggy / clear:.1f}× | 2× |", flush=True)


def orbit(scene, *words, **env):
    """The five figures that orbit.c prints."""
    return [float(word) for word in output(ORBIT, scene, *words, **env).split()]


def window(rounds):
    print("\n| In a window of 1280×720 | First picture, ms | At full size, ms | Orbiting, pictures a second |\n|---|---|---|---|")
    for scene in ("velvet", "gold", "glass", "showcase", "examples/room"):
        rate, share, _, first, whole = map(median, zip(*(orbit(scene, 1280, 720) for _ in range(rounds))))
        print(f"| `{scene}` | {first:.0f} | {whole:.0f} | {rate:.0f}, at {share:.0%} |", flush=True)


CPU_SHARES = {"An object moves": ("lamps",), "with bloom": ("lamps", "feature=bloom"), "with a glass ball": ("lamps", "feature=glass"),
              "The camera rests, and 64 lamps move": ("lights",)}


def cpu_share(rounds):
    """Mesa's no-op driver stands for a GPU that takes no time."""
    print("\n| The CPU's share at 1920×1080 | Median, ms | Slowest of 100, ms | Limit |\n|---|---|---|---|")
    for work, (workload, *pins) in CPU_SHARES.items():
        middle, worst = (median(frame(workload, 101, "settings.size=1920x1080", *pins, GALLIUM_NOOP="1", **env) for _ in range(rounds))
                         for env in ({}, {"FRAMES_WORST": "1"}))
        print(f"| {work} | {middle:.1f} | {worst:.1f} | 3 |", flush=True)
    each = median(orbit(HERE / "lamps.lua", 1920, 1080, "feature=bloom", GALLIUM_NOOP="1")[2] for _ in range(rounds))
    print(f"| Orbiting in the window, with bloom | {each:.1f} | | 3 |")


def panoramas(rounds):
    """The time that a new process needs beyond that of a scene with an even surround."""
    Path("sky.lua").write_text("ml.settings { size = { 8, 8 } } ml.sphere {} ml.environment {}")
    for width in 1024, 4096:
        output(MOONLIT, "render", "sky.lua", "--set", "environment.map=studio", "--size", f"{width}x{width // 2}", "-o", "sky.hdr")
        plain, mapped = (median(whole_process(MOONLIT, "render", "sky.lua", "-o", "sky.png", *pins)[0] for _ in range(rounds + 1))
                         for pins in ((), ("--set", "environment.map=sky.hdr")))
        print(f"Reading and preparing a panorama {width} pixels wide: {mapped - plain:.0f} ms.")


def shaders(rounds):
    def traced(kind):
        return whole_process(MOONLIT, "render", HERE / "shaders.lua", "--set", f"kind={kind}", "-o", "room.npy")[0]

    print("\n| `shaders.lua` | Traced, ms | Built-in | ms | Ratio | Limit |\n|---|---|---|---|---|---|")
    for own, built_in, limit in ("own_lambert", "lambert", "2×"), ("wood", "pbr", "3×"), ("burley", "pale_pbr", ""):
        slow, quick = map(median, zip(*((traced(own), traced(built_in)) for _ in range(rounds))))
        print(f"| `{own}` | {slow:.0f} | `{built_in}` | {quick:.0f} | {slow / quick:.1f}× | {limit} |", flush=True)
    wood = (HERE.parents[1] / "materials/shaders/wood.glsl").read_text()
    scene = "ml.settings { size = 64, renderer = 'path', paths = 1 } ml.sun {} ml.sphere { material = { shader = 'paint.glsl' } }"
    reloading = save_to_picture("paint.glsl", lambda x: wood.replace("wobble * ", f"{x} * wobble * "), scene)
    print(f"\nA saved shader to its traced PNG: {reloading:.0f} ms.")


PARTS = {"shaders": shaders, "fog": fog,
         "peers": peers, "scaling": scaling, "long_sweeps": long_sweeps, "features": features, "python": from_python.report,
         "panoramas": panoramas, "window": window, "cpu_share": cpu_share, "tracers": tracers.report, "truth": truth.report,
         "crossings": crossings.report}

if __name__ == "__main__":
    if "DISPLAY" not in os.environ:  # the peers need one
        os.execvp("xvfb-run", ["xvfb-run", "-a", sys.executable, *sys.argv])
    if not (HERE / "three/node_modules").exists():
        output("npm", "install", "--no-package-lock", cwd=HERE / "three")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in sys.argv[2:] or PARTS:
            PARTS[part](int(sys.argv[1]) if len(sys.argv) > 1 else 3)
