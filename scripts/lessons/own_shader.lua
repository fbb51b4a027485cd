-- A shading of your own is one GLSL function. Save shaders/toon.glsl or shaders/glow.glsl while this is open.
local bands = ml.param("bands", 3, { min = 1, max = 8, step = 1 })
local width = ml.param("width", 0.35, { min = 0.05, max = 1, help = "Of the glow, in radians" })

ml.text "Lights, shadows, views and the probe work unchanged. Click an object to see its lobe and its uniforms."
ml.settings { background = "#171a22" }
ml.camera { position = { 0, 2.6, 10 }, target = { 0, 0.7, 0 }, fov = 26 }
ml.directional_light { to_light = { -1, 1.4, 1 }, intensity = 2.6, ambient = 0.12, shadows = true }
ml.cylinder { position = { 0, -0.1, 0 }, radius = 3, height = 0.2, segments = 128, material = { shading = "lambert", diffuse = "#59627a" } }

ml.shader_ball {
  name = "toon", label = "toon.glsl", position = { -1.4, 1.1, 0 }, radius = 1.1,
  material = { shader = "shaders/toon.glsl", base_color = "#ff8a3c", uniforms = { bands = bands } },
}
ml.sphere {
  name = "glow", label = "glow.glsl", position = { 1.4, 1, 0 },
  material = { shader = "shaders/glow.glsl", base_color = "#1c2450", uniforms = { width = width } },
}
