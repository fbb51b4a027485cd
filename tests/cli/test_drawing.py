"""What scripts draw over the picture, hold and find; and pins that reach a material through its object."""
import numpy as np
import pytest
from PIL import Image

from harness import moonlit, write

FLAT = "ml.settings { size = 100, samples = 1 } ml.camera { position = { 0, 0, 10 }, ortho_height = 10 }\n"


def picture(folder, body, *options):
    moonlit("render", write(folder / "scene.lua", body), "-o", folder / "a.png", *options)
    return np.asarray(Image.open(folder / "a.png").convert("RGB")).astype(int)


def printed(folder, body, *options, status=0):
    done = moonlit("run", write(folder / "scene.lua", body), *options, cwd=folder, status=status)
    return done.stderr if status else done.stdout.split()


def test_lines_join_pixels_or_points_and_arrows_have_heads(tmp_path):
    codes = picture(tmp_path, FLAT + 'ml.line({ 10, 10 }, { 90, 10 }, { color = "red", width = 4 })\n'
                    'ml.arrow({ 0, 2, 0 }, { 0, -4, 0 }, { color = "lime", width = 2 })')
    assert np.flatnonzero(codes[:, 50, 0] == 255).tolist() == [8, 9, 10, 11]
    green = (codes[..., 1] == 255).sum(axis=1)
    assert green[:28].max() == 0 and set(green[32:75]) == {2} and green[80:90].max() > 2 and green[93:].max() == 0


def test_a_line_that_passes_the_camera_is_cut_there(tmp_path):
    codes = picture(tmp_path, "ml.settings { size = 100 } ml.line({ 0, -1, -9 }, { 0, -1, 50 }, { width = 2 })")
    assert codes[65:, 50].min() > 200 and codes[:55].max() == 0


def test_text_takes_a_colour_and_a_size(tmp_path):
    heights = [np.ptp(np.flatnonzero((picture(tmp_path, FLAT + f'ml.text("H", 5, 5, {{ color = "blue", size = {size} }})')[..., 2] > 128)
                                     .any(axis=1))) for size in (20, 60)]
    assert heights[1] == pytest.approx(3 * heights[0], abs=4)


def test_markers_outline_a_lamp_at_its_size(tmp_path):
    codes = picture(tmp_path, FLAT + "ml.settings { markers = true }\n"
                    "ml.area_light { position = { 0, 3, 0 }, direction = { 0, 0, -1 }, size = { 6, 2 } }\n"
                    "ml.point_light { position = { 0, -2, 0 }, radius = 2 }")
    for rows, box in (slice(0, 40), (20, 80, 10, 30)), (slice(40, 100), (30, 70, 50, 90)):
        ys, xs = np.nonzero(codes[rows].max(axis=-1) > 20)
        assert (xs.min(), xs.max(), ys.min() + rows.start, ys.max() + rows.start) == pytest.approx(box, abs=1.5)


@pytest.mark.parametrize("call, cause", [("ml.line({ 1, 2 }, 3)", "to must be three numbers"), ("ml.text('a', { colour = 1 })", "'color'"),
                                         ("ml.arrow({ 0, 0 }, { 1, 1 }, { width = 0 })", "width must be above 0"),
                                         ("ml.hold(ml.box(), 'sise', 1)", "'size'")])
def test_mistakes_are_named(tmp_path, call, cause):
    message = printed(tmp_path, call, status=1)
    assert "scene.lua:1:" in message and cause in message


def test_a_hold_outlasts_assignments_but_not_the_command_line(tmp_path):
    body = ('ml.hold("k", 2) local a = ml.sphere { name = "a" } ml.hold(a, "radius", 3) a.radius = 4\n'
            'print(ml.param("k", 1), a.radius, next(ml.state))')
    assert printed(tmp_path, body) == ["2", "3", "nil"]
    assert printed(tmp_path, body, "--set", "k=5", "--set", "a.radius=6")[:2] == ["5", "6"]


def test_a_pin_reaches_a_material_through_its_object(tmp_path):
    body = ('local a = ml.sphere { name = "a" } print(a.material.roughness)\n'
            'a.material = "gold" a.material.roughness = 1 a.material.base_color = { 0, 0.5, 1 }\n'
            'print(a.material.roughness, a.material.base_color.r, a.material.base_color.g, ml.box().material.roughness)')
    pins = "--set", "a.material.roughness=0.25", "--set", "a.material.base_color.r=0.75"
    assert printed(tmp_path, body, *pins) == ["0.25", "0.25", "0.75", "0.5", "0.5"]
    assert "'roughness'" in printed(tmp_path, body, "--set", "a.material.roughnes=1", status=1)


def test_find_follows_renaming_and_removal(tmp_path):
    printed(tmp_path, """
        local a, b, light = ml.box { name = "x" }, ml.box { name = "x" }, ml.point_light { name = "x" }
        assert(ml.find "x" == a)
        a.name = "y"
        assert(ml.find "x" == b and ml.find "y" == a and ml.find "object#2" == b)
        b:remove()
        assert(ml.find "x" == light and not ml.find "object#2")
        a.name = "x"
        for i = 1, 500 do ml.box { name = "z" }:remove() end
        assert(ml.find "x" == a and not ml.find "y" and not ml.find "z")""")


def test_hidden_lights_do_not_count_towards_the_limits(tmp_path):
    picture(tmp_path, FLAT + "ml.box() for i = 1, 5000 do ml.point_light { shadows = true }.visible = i == 1 end")
