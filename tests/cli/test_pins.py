"""--set holds, whatever the script or a model does; and how a run ends."""
import base64
import json
import struct
import subprocess

import pytest

from harness import MOONLIT, moonlit, write


def numbers(folder, script, *pins):
    options = [word for pin in pins for word in ("--set", pin)]
    printed = moonlit("run", write(folder / "script.lua", script), *options, cwd=folder).stdout
    return [float(word) for word in printed.translate(str.maketrans("(),", "   ")).split()]


@pytest.mark.parametrize("whole, expected", [("red", [1, 0.5, 0]), ("#00f", [0, 0.5, 1]), ("0.25", [0.25, 0.5, 0.25])])
def test_a_component_keeps_the_rest_of_a_colour(tmp_path, whole, expected):
    assert numbers(tmp_path, 'print(ml.point_light { name = "lamp" }.color)', f"lamp.color={whole}", "lamp.color.g=0.5") == expected


def test_a_planes_size_has_a_z(tmp_path):
    assert numbers(tmp_path, 'print(ml.plane { name = "floor" }:bounds())', "floor.size.z=2") == [-5, 0, -1, 5, 0, 1]


def test_a_parent_is_given_by_name(tmp_path):
    script = 'ml.group { name = "cart", position = { 3, 0, 0 } } print(ml.box { name = "load" }:bounds())'
    assert numbers(tmp_path, script, "load.parent=cart") == [2.5, -0.5, -0.5, 3.5, 0.5, 0.5]


def test_a_parameter_that_is_declared_twice_keeps_to_both(tmp_path):
    script = write(tmp_path / "script.lua", 'ml.param("k", 1)\nml.param("k", 1, { max = 2 })')
    assert "script.lua:2: k must be at most 2" in moonlit("run", script, "--set", "k=9", status=1).stderr


@pytest.fixture
def lamp_model(tmp_path):
    """A triangle 10 m long, with a lamp of 100 cd."""
    corners = base64.b64encode(struct.pack("<9f", 0, 0, 0, 10, 0, 0, 0, 1, 0)).decode()
    write(tmp_path / "lamp.gltf", json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}], "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "name": "bulb", "intensity": 100}]}},
        "nodes": [{"name": "shade", "mesh": 0}, {"name": "bulb", "extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [10, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + corners}]}))
    return tmp_path


def test_fit_scales_a_models_lamp_unless_it_is_pinned(lamp_model):
    script = ('local model = ml.model { file = "lamp.gltf", lights = true, fit = 1 } print(ml.find "light#1".intensity)\n'
              'model.fit = 2 print(ml.find "light#1".intensity)')
    assert numbers(lamp_model, script) == pytest.approx([1, 4])
    assert numbers(lamp_model, script, "bulb.intensity=50") == [50, 50]


def test_a_pinned_position_moves_a_models_lamp_once(lamp_model):
    script = 'ml.model { file = "lamp.gltf", lights = true } print(ml.find "bulb".position, ml.find "light#1".position)'
    assert numbers(lamp_model, script, "bulb.position=0,0,3") == [0, 0, 3, 0, 0, 0]


def test_switching_a_models_lamps_keeps_the_scripts_edits(lamp_model):
    script = """local model = ml.model { file = "lamp.gltf", fit = 1 }
                local shade = model:find "shade"
                local own = ml.point_light { parent = shade, intensity = 7 }
                shade.position.y, model.lights = 3, true
                print(ml.find "light#2".intensity)
                model.lights, model.fit = false, 2
                print(model:find "shade".position.y, own.intensity, ml.find "light#2" and 1 or 0)"""
    assert numbers(lamp_model, script) == pytest.approx([1, 3, 7, 0])


def test_a_script_that_has_exited_is_not_called_again(tmp_path):
    script = write(tmp_path / "script.lua", 'function ml.update() print "called" os.exit() end')
    assert moonlit("render", script, "--size", "2x2", "--frames", 3, "-o", tmp_path / "%d.png").stdout == "called\n"


def test_output_that_cannot_be_written_is_a_failure(tmp_path):
    with open("/dev/full", "w") as full:
        assert subprocess.run([MOONLIT, "run", write(tmp_path / "script.lua", "print(1)")], stdout=full).returncode == 1


def test_assigning_to_a_constructor_says_how_to_call_it(tmp_path):
    done = moonlit("run", write(tmp_path / "scene.lua", "ml.camera.position = { 0, 0, 5 }"), status=1)
    assert "scene.lua:1:" in done.stderr and "ml.camera { field = value }" in done.stderr
