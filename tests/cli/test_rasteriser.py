"""What the rasteriser's files hold, what it does on a driver with the least that OpenGL 3.3 promises, and its place in the build."""
import json
import math
import re
import resource
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import MOONLIT, ROOT, measures_memory, moonlit, write

MINIMUM = {"MOONLIT_GL": "debug,minimum"}


def picture(folder, scene, *options, **more):
    moonlit("render", write(folder / "scene.lua", scene), *options, "-o", folder / "picture.png", **more)
    return Image.open(folder / "picture.png")


def test_every_id_has_a_colour_of_its_own(tmp_path):
    scene = """ml.camera { position = { 0, 0, 3 }, ortho_height = 100 }
        for i = 0, 9999 do ml.box { position = { i % 100 - 49.5, i // 100 - 49.5, 0 } } end"""
    colours = set(picture(tmp_path, scene, "--view", "id", "--size", "100x100").convert("RGB").getdata())
    assert len(colours) == 10000 and (0, 0, 0) not in colours


def test_a_depth_picture_says_how_to_read_it(tmp_path):
    scene = """ml.camera { position = { 0, 0, 0 }, target = { 0, 0, -1 }, ortho_height = 1 }
        for i, depth in ipairs { 2, 5, 40 } do ml.box { position = { i - 2, 0, -depth - 0.5 } } end"""
    image = picture(tmp_path, scene, "--view", "depth", "--size", "3x1")
    nearest, span = map(float, re.search(r"depth = (\S+) \* exp\((\S+) \* \(1 - code / 255\)\)", image.text["Comment"]).groups())
    depths = [nearest * math.exp(span * (1 - code / 255)) for code in image.convert("L").getdata()]
    assert depths == pytest.approx([2, 5, 40], rel=0.01)


def test_four_samples_need_no_multisampling(tmp_path):
    scene = """ml.camera { position = { 0, 0, 3 }, ortho_height = 1 } ml.settings { samples = 4, encoding = 'none' }
        ml.box { size = { 2, 9, 1 }, position = { -0.75, 0, 0 }, material = { shading = 'unlit', base_color = 0.8 } }"""
    assert picture(tmp_path, scene, "--size", "1x1", env=MINIMUM).getpixel((0, 0))[0] == round(0.75 * 0.8 * 255)


GLOWING = """ml.settings { size = { 67, 41 } } ml.directional_light { to_light = { 1, 2, 3 } } ml.text "caption"
    ml.sphere { segments = 12 } ml.box { position = { 1.5, 0, 0 }, size = 0.4, material = { emission = { 40, 9, 1 } } }"""


@pytest.mark.parametrize("settings, codes_apart", [
    ("tonemap = 'agx', white_balance = 4000", 0), ("samples = 16, dither = true, encoding = 2.2", 0),
    ("transparent = true, compare = { exposure = 1 }", 1), ("bloom = 0.3, tonemap = 'aces', exposure = -1", 1),
    ("bloom = 0.5, transparent = true, samples = 16", 1), ("size = { 2101, 9 }, samples = 16", 0)])
def test_a_gpu_develops_the_picture_as_the_cpu_does(tmp_path, settings, codes_apart):
    scene = f"{GLOWING} ml.settings {{ {settings} }}"
    on_cpu = np.asarray(picture(tmp_path, scene), int)
    on_gpu = np.asarray(picture(tmp_path, scene, env={"MOONLIT_GL": "debug,hardware", "MOONLIT_DUMP_SHADERS": str(tmp_path / "dump")}), int)
    assert any("code_table" in shader.read_text() for shader in (tmp_path / "dump").iterdir())
    assert on_cpu.std() > 5 and np.abs(on_cpu - on_gpu).max() <= codes_apart


def test_a_picture_too_large_to_stay_on_the_gpu_is_read_back_tile_by_tile(tmp_path):
    """A data view takes that way at any size."""
    options = ("--view", "normal", "--size", "4100x9")
    on_cpu = np.asarray(picture(tmp_path, GLOWING + "ml.camera { fov = 0.1 }", *options))
    assert on_cpu.std() > 5
    assert (on_cpu == picture(tmp_path, GLOWING + "ml.camera { fov = 0.1 }", *options, env={"MOONLIT_GL": "debug,hardware"})).all()


PANES = """ml.settings { size = 24, encoding = 'none' } ml.camera { position = { 0, 0, 5 }, fov = 10 }
    for i, color in ipairs { 'red', 'lime' } do
      ml.plane { size = 3, position = { 0, 0, i }, rotation = { 70 + 9 * i, 11, 0 },
                 material = { shading = 'unlit', base_color = color, opacity = 0.4 } }
    end
    for _, material in ipairs { { base_color = 0 }, { base_color = 'blue', opacity = 0.5 } } do -- a wall, and a decal on it
      material.shading = 'unlit'
      ml.plane { size = 3, rotation = { 80, 7, 0 }, material = material }
    end"""


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("last_bit", [-1, 1])
def test_peeling_survives_a_depth_that_differs_in_its_last_bit(tmp_path, samples, last_bit):
    """As on hardware whose shaders see another depth than it stores."""
    shutil.copy(MOONLIT, tmp_path)
    shutil.copytree(ROOT / "shaders", tmp_path / "moonlit-data/shaders")
    (tmp_path / "moonlit-data.txt").write_text(str(tmp_path / "moonlit-data"))
    for folder in ("scripts", "materials", "assets"):
        (tmp_path / "moonlit-data" / folder).symlink_to(ROOT / folder)
    for shader in (tmp_path / "moonlit-data/shaders").glob("peel.*"):
        text = re.sub(r"//.*", "", shader.read_text())
        assert "gl_FragCoord.z" in text
        shader.write_text(text.replace("gl_FragCoord.z", f"intBitsToFloat(floatBitsToInt(gl_FragCoord.z) + ({last_bit}))"))
    subprocess.run([tmp_path / "moonlit", "render", write(tmp_path / "scene.lua", PANES), "--set", f"settings.samples={samples}",
                    "-o", tmp_path / "a.npy"], check=True)
    assert np.allclose(np.load(tmp_path / "a.npy"), (0.6 * 0.4, 0.4, 0.6 * 0.6 * 0.5), atol=1e-5)


def test_too_many_maps_are_named(tmp_path):
    names = [f"{field}_map" for field in """diffuse normal occlusion emission roughness metallic specular_weight specular_tint clearcoat
        clearcoat_roughness clearcoat_normal sheen sheen_roughness anisotropy iridescence iridescence_thickness""".split()]
    scene = "\nml.sphere { material = { %s } }" % ", ".join(f"{name} = 'checker'" for name in names)
    message = moonlit("render", write(tmp_path / "scene.lua", scene), "-o", tmp_path / "a.png", env=MINIMUM, status=1).stderr
    assert "scene.lua:2:" in message and "16 maps" in message and set(names) <= set(message.split())


@measures_memory
def test_a_picture_too_large_for_memory_is_refused(tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30,) * 2)
    done = moonlit("render", write(tmp_path / "scene.lua", "ml.sphere {}"), "--size", "16384x16384", "-o", tmp_path / "a.exr",
                   preexec_fn=cap, env={"LP_NUM_THREADS": "2"}, status=1)
    assert "16384x16384" in done.stderr and "GB of memory" in done.stderr and not (tmp_path / "a.exr").exists()


@measures_memory
def test_the_picture_after_running_out_of_memory_is_right(tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1150 * 2**20,) * 2)  # less than the shadow maps alone
    script = """ml.settings { size = 1, samples = 1 }
        ml.box { size = 8, material = { shading = 'lambert', diffuse = 1 } }
        local lamps = { ml.point_light { position = { 0, 0, -3 } } }
        for i = 2, 16 do lamps[i] = ml.point_light { position = { 0, 0, -3 }, shadows = true, shadow_map = { size = 2048 } } end
        print(pcall(ml.render))
        for i = 2, 16 do lamps[i]:remove() end
        print((ml.render():pixel(0, 0)))"""
    failure, light = moonlit("run", write(tmp_path / "script.lua", script), cwd=tmp_path, preexec_fn=cap,
                             env={"LP_NUM_THREADS": "2", "MALLOC_ARENA_MAX": "1"}).stdout.splitlines()
    assert "ran out of memory" in failure and float(light) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("source, allowed, forbidden", [
    ("stage/stage.c", "scene/scene.h", "gpu/context.h"), ("stage/stage.c", "image/image.h", "glad/gl.h"),
    ("raster/tile.c", "gpu/target.h", "script/script.h"), ("picture/develop.c", "stage/stage.h", "raster/raster.h"),
    ("render/renderer.c", "trace/trace.h", "session/session.h"),
])
def test_a_wrong_include_does_not_compile(source, allowed, forbidden):
    commands = json.loads((Path(MOONLIT).parent / "compile_commands.json").read_text())
    [entry] = [entry for entry in commands if entry["file"] == str(ROOT / "src" / source)]
    words = shlex.split(entry["command"])

    def compiles(header):
        return subprocess.run([*words[:words.index("-o")], "-E", "-x", "c", "-"], input=f'#include "{header}"\n',
                              cwd=entry["directory"], capture_output=True, text=True).returncode == 0
    assert compiles(allowed) and not compiles(forbidden)


def test_a_large_picture_of_a_mirror_loses_no_small_thing(tmp_path):
    """Each bulb covers a pixel's middle, and they lie at every place between the cells that are traced first."""
    write(tmp_path / "scene.lua", """ml.settings { indirect = true, samples = 1, size = { 800, 600 } }
ml.camera { position = { 0, 0, 1 }, target = { 0, 0, 0 }, ortho_height = 600 }
ml.plane { size = 200, rotation = { 90, 0, 0 }, material = { base_color = 1, metallic = 1, roughness = 0 } }
for i = 1, 10 do ml.box { position = { 11 * i - 50.5, 0.5, 3 }, material = { shading = "unlit", base_color = 1 } } end
""")
    moonlit("render", "scene.lua", "-o", "mirror.npy", cwd=tmp_path)
    assert np.load(tmp_path / "mirror.npy")[..., 0].sum() == pytest.approx(10, rel=0.02)


def test_a_large_picture_of_a_mirror_does_not_depend_on_where_the_lamp_was(tmp_path):
    write(tmp_path / "scene.lua", """ml.settings { indirect = true, samples = 1, size = { 800, 600 } }
ml.camera { position = { 0, 2, 5 } }
ml.plane { size = 3, position = { 0, -1, 0 }, material = { shading = "lambert" } }
ml.sphere { radius = 0.6, material = { base_color = 1, metallic = 1, roughness = 0 } }
ml.point_light { position = { ml.param("x", 0), 3, 2 }, intensity = 20 }
""")
    moonlit("render", "scene.lua", "--set", "x=2", "-o", "alone.npy", cwd=tmp_path)
    moonlit("sweep", "scene.lua", "--vary", "x=-2,2", "--save", "color.npy", "-o", "cells", cwd=tmp_path)
    assert np.array_equal(np.load(tmp_path / "alone.npy"), np.load(tmp_path / "cells/0001.npy"))
