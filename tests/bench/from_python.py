"""Times moonlit through its Python package. `from_python.py [ROUNDS]` runs it alone."""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
MOONLIT = os.environ.setdefault("MOONLIT", str(ROOT / "build/moonlit"))
sys.path.insert(0, str(ROOT / "src/python"))
import moonlit  # noqa: E402

BALL = """ml.settings { size = { 64, 64 } }
ml.sphere { material = { name = "paint", roughness = ml.param("roughness", 0.5) } }
ml.point_light { name = "lamp", position = { 2, 2, 3 }, intensity = 30 }
"""
VIEWS = ["color", "depth", "normal", "id"]
RANDOM = np.random.default_rng(1)


def milliseconds(call, count):
    """The median of calls that each get another number from 0.2 to 1. The first two compile and load, and are left out."""
    times = []
    for share in np.linspace(0.2, 1, count + 2):
        start = time.perf_counter()
        call(share)
        times.append(1000 * (time.perf_counter() - start))
    return median(times[2:])


def frame(script, count, **pins):
    """A picture of an animation, at a later time in each call."""
    with moonlit.Scene(script, set=pins) as scene:
        return milliseconds(lambda share: scene.picture(time=share), count)


def noise(*shape):
    return RANDOM.random(shape, np.float32)


def changed(array, share):
    array[0, 0] = share
    return array


def calls(rounds):
    texels, sky = noise(2048, 2048, 3), noise(512, 1024, 3)
    ball = moonlit.Scene(source=BALL)
    mapped = moonlit.Scene(source=BALL, set={"paint.base_color_map": texels})
    rows = [
        ("The ball, with another parameter", 300, lambda x: ball.render(set={"roughness": x})),
        ("The same, as four views", 300, lambda x: ball.render(VIEWS, set={"roughness": x})),
        ("The ball, from another place", 300, lambda x: ball.render(set={"camera.position": (x, 0, 3)})),
        ("The same, as four views", 300, lambda x: ball.render(VIEWS, set={"camera.position": (x, 0, 3)})),
        ("The ball at 1024×1024, with another parameter", 5, lambda x: ball.render(set={"roughness": x}, size=(1024, 1024))),
        ("With a map of 2048×2048 floats (50 MB) that the scene holds", 100, lambda x: mapped.render(set={"roughness": x})),
        ("With that map in each call", 5, lambda x: ball.render(set={"roughness": x, "paint.base_color_map": texels})),
        ("With another such map in each call", 3, lambda x: ball.render(set={"paint.base_color_map": changed(texels, x)})),
        ("With another panorama of 1024×512 in each call", 3, lambda x: ball.render(set={"environment.map": changed(sky, x)})),
        ("A new scene, to its first picture and its end", 3, lambda x: moonlit.Scene(source=BALL).render()),
    ]
    for work, count, call in rows:
        yield work, milliseconds(call, count * rounds)


def sweeps(rounds):
    Path("ball.lua").write_text(BALL)
    subprocess.run([MOONLIT, "sweep", "ball.lua", "--size", "32x32", "--vary", "roughness=0.1:1:100", "--vary", "lamp.intensity=1:50:100",
                    "--save", "color.npy,color.png", "-o", "large"], check=True, capture_output=True)
    yield "`open_sweep` of 10,000 cells", milliseconds(lambda x: moonlit.open_sweep("large"), rounds)
    yield "Its `rows`", milliseconds(lambda x: moonlit.open_sweep("large").rows, rounds)
    for name in "color.npy", "color.png":
        yield f"Its `array` of `{name}`, at 32×32", milliseconds(lambda x: moonlit.open_sweep("large").array(name), rounds)


def memory(count=100_000):
    with moonlit.Scene(source=BALL) as ball:
        for call in range(count + 1):
            ball.render(set={"roughness": 0.2 + call / count / 2})
            if call in (1000, count):
                print(f"After {call} calls, Python has {resident_megabytes(os.getpid()):.0f} MB and moonlit {servers_megabytes():.0f} MB.")


def resident_megabytes(process):
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2 ** 20


def servers_megabytes():
    return sum(map(resident_megabytes, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()))


def report(rounds):
    memory()
    print("\n| From Python | ms |\n|---|---|")
    for part in calls, sweeps:
        for work, duration in part(rounds):
            print(f"| {work} | {duration:.{1 if duration < 20 else 0}f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        report(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
