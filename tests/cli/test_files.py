"""Materials, paths and models in every format, as users bring them."""
import json
import struct
import subprocess

import numpy as np
import pytest
from harness import exr, moonlit, write

SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\nf 1//1 3//1 4//1\n"
# Assimp writes these, as a second opinion on each format. It cannot read back its own binary FBX.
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
    assert model.name in moonlit("render", model, "-o", tmp_path / "never.png", status=1).stderr
    assert not (tmp_path / "never.png").exists()


def left_and_right(folder, model):
    """The albedo in the square's two triangles, once it is fitted."""
    albedo = render(folder, f"ml.camera {{ ortho_height = 2 }} ml.model {{ file = '{model}', fit = 2 }}", "--view", "albedo")
    return np.array([albedo[1, 0], albedo[14, 15]])


CORNERS = "v -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\n"
HALVES = "usemtl red\nf 1 3 4\nusemtl blue\nf 1 2 3\n"
ODD_OBJS = {
    "no leading zero": "mtllib red.mtl\nmtllib my blue.mtl\n" + CORNERS + HALVES,
    "byte order mark and CRLF": ("\ufeffmtllib red.mtl my blue.mtl \n" + CORNERS + HALVES).replace("\n", "\r\n"),
    "quotes, indents, comments": 'mtllib "red.mtl" "my blue.mtl"\n' + (CORNERS + HALVES).replace("\nf", " \n\tf").replace("4\n", "4 # a\n"),
    "a far line": "mtllib red.mtl my blue.mtl\n" + CORNERS + HALVES + "v 90 0 0\nl 1 5\n",
    "survey coordinates": "mtllib red.mtl my blue.mtl\nv 0 5400000 0\nv .2 5400000 0\nv .2 5400000.2 0\nv 0 5400000.2 0\n" + HALVES,
    "colours to 255": CORNERS.replace("\n", " 255 0 0 255\n") + CORNERS.replace("\n", " 0 0 255\n") + "v 0 0 0\nf 1 3 4\nf 5 6 7\n",
}


@pytest.mark.parametrize("form", ODD_OBJS)
def test_an_obj_as_tools_write_it(tmp_path, form):
    write(tmp_path / "red.mtl", "newmtl red\nKd 1 0 0\n")
    write(tmp_path / "my blue.mtl", "newmtl blue\nKd 0 0 1\n")
    (tmp_path / "odd.obj").write_bytes(ODD_OBJS[form].encode())
    assert left_and_right(tmp_path, "odd.obj") == pytest.approx(np.array([[1, 0, 0], [0, 0, 1]]))


def test_a_wrong_obj_index_gets_its_line(tmp_path):
    assert "line 5" in moonlit("render", write(tmp_path / "a.obj", CORNERS + "f 1 2 9\n"), "-o", tmp_path / "a.png", status=1).stderr


@pytest.mark.parametrize("order, name", [("<", "little"), (">", "big")])
def test_a_binary_ply_with_a_camera_an_empty_face_and_a_first_byte_of_ten(tmp_path, order, name):
    [x] = struct.unpack("<f", b"\n\0\x80\xbf")
    header = (f"ply\nformat binary_{name}_endian 1.0\nelement camera 1\nproperty uchar kind\nelement vertex 4\nproperty float x\n"
              "property double y\nproperty short z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
              "element face 2\nproperty list uchar int vertex_indices\nend_header\n")
    vertices = b"".join(struct.pack(order + "fdh3B", a, b, -2, 0, 255, 0) for a, b in [(x, -1), (1, -1), (1, 1), (x, 1)])
    (tmp_path / "scan.ply").write_bytes(header.encode() + b"\n" + vertices + struct.pack(order + "BB4i", 0, 4, 0, 1, 2, 3))
    assert left_and_right(tmp_path, "scan.ply") == pytest.approx(np.array([[0, 1, 0]] * 2))


def test_a_cropped_multilayer_exr_shows_its_picture_in_its_frame(tmp_path):
    names = [f"Layer.{layer}.{channel}" for layer in ("AO", "Combined") for channel in "BGR"]
    (tmp_path / "crop.exr").write_bytes(exr(names, (1, 0, 1, 0), (0, 0, 2, 0), struct.pack("<6f", 9, 9, 9, 3, 2, 1)))
    moonlit("run", write(tmp_path / "save.lua", "ml.image 'crop.exr':save 'crop.npy'"), "-o", tmp_path)
    assert np.load(tmp_path / "crop.npy").tolist() == [[[0, 0, 0], [1, 2, 3], [0, 0, 0]]]


def test_two_files_of_one_name_lead_on_to_the_preset(tmp_path):
    write(tmp_path / "materials/gold.json5", "{ extends: 'gold', opacity: 0.5 }")
    write(tmp_path / "gold.json5", "{ extends: 'gold', emission: 0.25 }")
    script = write(tmp_path / "a.lua", "local gold = ml.material 'gold' print(gold.opacity, gold.emission.r, gold.shininess)")
    assert moonlit("run", script).stdout.split() == ["0.5", "0.25", "51.2"]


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


def test_a_matrix_sets_and_shows_position_rotation_and_scale(tmp_path):
    script = """local box = ml.box { size = 2, matrix = { { 0, -3, 0, 7 }, { 2, 0, 0, 8 }, { 0, 0, 4, 9 }, { 0, 0, 0, 1 } } }
      print(box.position, box.rotation, box.scale)
      box.matrix = { { 1, 2, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 0, 0, 0, 1 } }
      box.position.z = 5
      print(box.matrix[1][2], box.matrix[3][4], box:bounds())"""
    lines = moonlit("run", write(tmp_path / "a.lua", script)).stdout.splitlines()
    assert [line.split("\t") for line in lines] == [["(7, 8, 9)", "(0, 0, 90)", "(2, 3, 4)"], ["2", "5", "(-3, -1, 4)", "(3, 1, 6)"]]
    by_columns = "ml.box { matrix = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 7, 8, 9, 1 } } }"
    assert "last column" in moonlit("run", write(tmp_path / "a.lua", by_columns), status=1).stderr
