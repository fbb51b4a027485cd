-- Open this with `moonlit scene.lua`. Then save it, or materials/paint.json5, and watch.
-- Or drag the lights in the window and press Ctrl+S, which writes them in here.
local warmth = ml.param("warmth", 3200, { min = 1500, max = 9000, sweep = ml.linspace(2000, 8000, 4) })

ml.settings { tonemap = "neutral" }
ml.camera { position = { 0, 1.5, 7 }, target = { 0, -0.1, 0 }, fov = 28 }
ml.studio { intensity = 0.6 }

ml.shader_ball { name = "painted", position = { -1.2, 0, 0 }, material = "paint" }
ml.sphere { name = "ball", position = { 1.2, 0, 0 }, material = ml.material("gold", { shading = "pbr" }) }
ml.point_light { name = "lamp", position = { 1.6, 1.3, 2.5 }, kelvin = warmth, intensity = 15 }

-- To set it moving, take the dashes off the next line.
-- function ml.update(t) ml.find("lamp").position = { 3 * math.cos(t + 1), 1.3, 3 * math.sin(t + 1) } end
