"""FBX, laid out as Blender writes it, in binary and as text. A record is (name, arguments, children)."""
import struct

import numpy as np
import pytest
from looking import GREEN, QUADRANTS, SQUARE, ask, bounds, complaint, corners, near, quadrants, seen

SECOND = 46186158000


class Id(int):
    """A number that is stored in 64 bits."""


def argument_bytes(value):
    if isinstance(value, np.ndarray):
        kind = {"f8": b"d", "f4": b"f", "i4": b"i", "i8": b"l"}[value.dtype.str[1:]]
        return kind + struct.pack("<3I", value.size, 0, value.nbytes) + value.tobytes()
    if isinstance(value, str):
        text = "\0\1".join(value.split("::")[::-1]).encode()
        return b"S" + struct.pack("<I", len(text)) + text
    return struct.pack(*{Id: ("<cq", b"L"), int: ("<ci", b"I"), float: ("<cd", b"D")}[type(value)], value)


def as_binary(records, at):
    data = b""
    for name, arguments, *children in records:
        listed = b"".join(map(argument_bytes, arguments))
        start = at + len(data) + 13 + len(name) + len(listed)
        inside = as_binary(children[0], start) if children else b""
        data += struct.pack("<3IB", start + len(inside), len(arguments), len(listed), len(name)) + name.encode() + listed + inside
    return data + bytes(13)


def as_text(records):
    def argument(value):
        if isinstance(value, np.ndarray):
            return "*%d {\na: %s\n}" % (value.size, ",".join(map(str, value.ravel())))
        return f'"{value}"' if isinstance(value, str) else str(value)

    return "".join(f"{name}: {', '.join(map(argument, arguments))}" + (f" {{\n{as_text(children[0])}}}\n" if children else "\n")
                   for name, arguments, *children in records)


def properties(**values):
    kinds = {int: "int", float: "Number", Id: "KTime", tuple: "Vector"}
    return ("Properties70", [], [
        ("P", [name.replace("_", " "), kinds[type(value)], "", "A", *(map(float, value) if isinstance(value, tuple) else [value])])
        for name, value in values.items()])


class File:
    """A square with UVs, as Geometry 1, Model 2 and Material 3."""

    def __init__(self, folder, binary):
        self.folder, self.binary, self.creator = folder, binary, "Blender (stable FBX IO) - 3.4.1 - 4.37.1"
        self.objects, self.connections, self.material, self.settings = [], [], {"DiffuseColor": (1, 1, 1)}, {"UnitScaleFactor": 100.0}
        quadrants().save(folder / "colour.png")
        layers = {"LayerElementUV": ("ByPolygonVertex", "Direct", "UV", (SQUARE[:, :2].astype("f8") + 1) / 2),
                  "LayerElementMaterial": ("AllSame", "IndexToDirect", "Materials", np.zeros(1, "i4"))}
        self.add("Geometry", 1, "square", "Mesh", 2, ("Vertices", [SQUARE.astype("f8")]),
                 ("PolygonVertexIndex", [np.array([0, 1, 2, -4], "i4")]),
                 *[(layer, [0], [("MappingInformationType", [mapping]), ("ReferenceInformationType", [reference]), (name, [data])])
                   for layer, (mapping, reference, name, data) in layers.items()],
                 ("Layer", [0], [("LayerElement", [], [("Type", [layer]), ("TypedIndex", [0])]) for layer in layers]))
        self.add("Model", 2, "square", "Mesh", 0, properties())

    def add(self, kind, number, name, subtype, parent, *children, to=None):
        self.objects.append((kind, [Id(number), f"{kind}::{name}", subtype], [("Version", [232]), *children]))
        if parent is not None:
            self.connect(number, parent, to)

    def connect(self, number, parent, to=None):
        self.connections.append(("C", ["OP" if to else "OO", Id(number), Id(parent), *([to] if to else [])]))

    def texture(self, to, **placing):
        self.add("Texture", 4, "map", "", 3, ("RelativeFilename", ["colour.png"]), properties(**placing), to=to)

    def save(self):
        self.add("Material", 3, "paint", "", 2, ("ShadingModel", ["Phong"]), properties(**self.material))
        records = [("FBXHeaderExtension", [], [("FBXVersion", [7400]), ("Creator", [self.creator])]),
                   ("GlobalSettings", [], [properties(**self.settings)]),
                   ("Objects", [], self.objects), ("Connections", [], self.connections)]
        binary = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400) + as_binary(records, 27) + bytes(160)
        (self.folder / "model.fbx").write_bytes(binary if self.binary else ("; FBX 7.4.0 project file\n" + as_text(records)).encode())
        return self.folder / "model.fbx"


@pytest.fixture(params=[True, False], ids=["binary", "text"])
def file(request, tmp_path):
    return File(tmp_path, request.param)


@pytest.mark.parametrize("creator, expected", [("Blender (stable FBX IO) - 3.4.1", ["pbr", 1, 0.3]),
                                               ("FBX SDK 2020", ["blinn_phong", 0, 0.445])])
def test_only_blenders_factors_are_physical(file, creator, expected):
    file.creator = creator
    file.material.update(ReflectionFactor=1.0, ShininessExponent=49.0)
    shading, *numbers = ask(file.save(), "local paint = model.materials.paint say(paint.shading, paint.metallic, paint.roughness)")
    assert shading == expected[0] and numbers == near(expected[1:])


@pytest.mark.parametrize("to, view, expected", [("DiffuseColor", "albedo", QUADRANTS), ("ReflectionFactor", "metallic", [0, 0, 1, 0]),
                                                ("TransparencyFactor", "mask", [0, 1, 0, 1])])
def test_maps(file, to, view, expected):
    file.texture(to)
    assert corners(seen(file.save(), view)) == near(expected)


def test_a_texture_transform(file):
    scaling = 2 if file.binary else 0.5  # Blender, which writes only binary files, stores the inverse
    file.texture("DiffuseColor", Translation=(0.5, 0.5, 0), Scaling=(scaling, scaling, 1))
    assert corners(seen(file.save())) == near([GREEN] * 4)


def test_z_up_in_centimetres(file):
    file.settings = {"UnitScaleFactor": 1.0, "UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}
    assert bounds(file.save()) == near([[-0.01, 0, -0.01], [0.01, 0, 0.01]], 1e-6)


def test_shape_keys_have_their_weights(file):
    file.add("Deformer", 5, "keys", "BlendShape", 1)
    for number, percent, offset in [(6, 0.0, [9, 0, 0]), (8, 25.0, [0, 0, 4])]:
        file.add("Deformer", number, f"key{number}", "BlendShapeChannel", 5, ("DeformPercent", [percent]),
                 ("FullWeights", [np.array([100.0])]))
        file.add("Geometry", number + 1, f"key{number}", "Shape", number, ("Indexes", [np.array([2], "i4")]),
                 ("Vertices", [np.array(offset, "f8")]), ("Normals", [np.zeros(3)]))
    assert bounds(file.save())[1] == near([1, 1, 1])


def test_a_skin_and_its_animation(file):
    file.add("Model", 5, "bone", "LimbNode", 0, properties(Lcl_Translation=(0, 2, 0)))
    file.add("Deformer", 6, "skin", "Skin", 1)
    file.add("Deformer", 7, "bone", "Cluster", 6, ("Indexes", [np.array([2, 3], "i4")]), ("Weights", [np.ones(2)]),
             ("Transform", [np.eye(4)]), ("TransformLink", [np.eye(4)]))
    file.connect(5, 7)
    file.add("AnimationStack", 8, "rise", "", None, properties(LocalStop=Id(SECOND)))
    file.add("AnimationLayer", 9, "layer", "", 8)
    file.add("AnimationCurveNode", 10, "T", "", 9)
    file.connect(10, 5, "Lcl Translation")
    file.add("AnimationCurve", 11, "", "", 10, ("KeyTime", [np.array([0, SECOND], "i8")]),
             ("KeyValueFloat", [np.array([0, 8], "f4")]), to="d|Y")
    script = "say(select(2, model:bounds()).y) model.animation, model.animation_time = 1, 0.5 say(select(2, model:bounds()).y)"
    assert ask(file.save(), script) == near([3, 5])


def test_a_list_that_claims_too_much(tmp_path):
    model = File(tmp_path, True).save()
    model.write_bytes(model.read_bytes().replace(b"d" + struct.pack("<I", 12), b"d" + struct.pack("<I", 4000000000)))
    assert "damaged" in complaint(model)
