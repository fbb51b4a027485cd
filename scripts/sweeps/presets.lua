-- Every preset under every shading: moonlit sweep sweeps/presets
local shadings = { "unlit", "lambert", "phong", "blinn_phong", "cook_torrance", "pbr" }
local preset = ml.param("preset", "gold", { choices = ml.presets(), sweep = ml.presets() })
local shading = ml.param("shading", "pbr", { choices = shadings, sweep = shadings })

ml.settings { size = { 200, 104 }, tonemap = "neutral", background = "#444851" }
ml.camera { position = { 0, 1, 7 }, fov = 18 }
ml.environment { map = "studio", intensity = 0.55, backdrop = false }
ml.directional_light { to_light = { -4, 5, 5 }, intensity = 1.8 }
ml.sphere { material = ml.material(preset, { shading = shading }) }
