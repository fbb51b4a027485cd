"""Models, materials and paths, as users bring them."""
import json
import subprocess

import numpy as np
import pytest
from harness import moonlit, write

SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\nf 1//1 3//1 4//1\n"
# Assimp cannot read back its own binary FBX.
FORMATS = {"obj": "obj", "gltf": "gltf2", "glb": "glb2", "ply": "plyb", "stl": "stlb", "fbx": "fbxa"}


def render(folder, script, *options, **keywords):
    write(folder / "scene.lua", script)
    moonlit("render", folder / "scene.lua", "--size", "16x16", "-o", folder / "picture.npy", *options, **keywords)
    return np.load(folder / "picture.npy")


def exported_square(folder, extension):
    model = folder / f"model.{extension}"
    subprocess.run(["assimp", "export", write(folder / "square.obj", SQUARE), model, "-f" + FORMATS[extension]],
                   check=True, capture_output=True)
    return model


@pytest.mark.parametrize("extension", FORMATS)
def test_a_fitted_square_fills_a_quarter_of_the_view(tmp_path, extension):
    model = exported_square(tmp_path, extension)
    normal = render(tmp_path, f"ml.camera {{ ortho_height = 4 }} ml.model {{ file = '{model.name}', fit = 2 }}", "--view", "normal")
    assert normal[4:12, 4:12] == pytest.approx(np.tile([0, 0, 1], (8, 8, 1)), abs=1e-4)
    assert normal[..., 2].sum() == pytest.approx(64, abs=0.01)


@pytest.mark.parametrize("extension", ["gltf", "glb", "ply", "stl", "fbx"])
def test_a_cut_off_model_is_an_error_that_names_it(tmp_path, extension):
    model = exported_square(tmp_path, extension)
    whole = model.read_bytes()
    model.write_bytes(whole[:len(whole) // 2] if extension != "ply" else whole[:-20])
    env = {"LSAN_OPTIONS": "detect_leaks=0"} if model.suffix == ".fbx" else None  # Assimp's FBX parser leaks when it gives up
    assert model.name in moonlit("render", model, "-o", tmp_path / "never.png", status=1, env=env).stderr
    assert not (tmp_path / "never.png").exists()


def test_an_mtl_colours_its_model(tmp_path):
    write(tmp_path / "paint.mtl", "newmtl paint\nKd 0.2 0.4 0.6\nTr 1\n")
    write(tmp_path / "square.obj", "mtllib paint.mtl\nusemtl paint\n" + SQUARE)
    color = render(tmp_path, "ml.model { file = 'square.obj' } ml.directional_light { direction = { 0, 0, -1 }, specular = 0 }")
    assert color[8, 8] == pytest.approx([0.2, 0.4, 0.6], abs=1e-3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_material_from_windows_reads_like_a_clean_one(tmp_path, encoding):
    (tmp_path / "paint.json5").write_bytes("{\r\n  // mat\r\n  roughness: 0.25,\r\n}\r\n".encode(encoding))
    assert json.loads(moonlit("materials", tmp_path / "paint.json5", "--json").stdout)["roughness"] == 0.25


def test_odd_paths_and_a_decimal_comma_change_nothing(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    folder = tmp_path / "мои сцены 翡翠"
    write(folder / "mät.json5", "{ shading: 'unlit', base_color: 0.25 }")
    color = render(folder, "ml.sphere { material = 'mät.json5', radius = 0.5 }", "--set", "mät.emission=0.125",
                   env={"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"})
    assert color[8, 8] == pytest.approx([0.375] * 3)


def test_a_misspelt_field_gets_its_line_and_a_suggestion(tmp_path):
    message = moonlit("materials", write(tmp_path / "paint.json5", "{\n  rougness: 1,\n}"), status=1).stderr
    assert "paint.json5:2" in message and "roughness" in message
