-- A shading of your own is one GLSL function. Save shaders/toon.glsl or shaders/glow.glsl while this is open.
local lesson = dofile "lib/lesson.lua"
local bands = ml.param("bands", 3, { min = 1, max = 8, step = 1 })
local width = ml.param("width", 0.35, { min = 0.05, max = 1, help = "Of the glow, in radians" })

lesson.say "Lights, shadows, views and the probe work unchanged. Click an object to see its lobe and its uniforms."
lesson.say "Right-click the blue ball to move the point."
ml.settings { background = "#171a22" }
ml.camera { position = { 0, 2.6, 10 }, target = { 0, 0.7, 0 }, fov = 26 }
local light = ml.directional_light { to_light = { -1, 1.4, 1 }, intensity = 2.6, ambient = 0.12, shadows = true }
ml.cylinder { position = { 0, -0.1, 0 }, radius = 3, height = 0.2, segments = 128, material = { shading = "lambert", diffuse = "#59627a" } }

ml.shader_ball {
  name = "toon", label = "toon.glsl", position = { -1.4, 1.1, 0 }, radius = 1.1,
  material = { shader = "shaders/toon.glsl", base_color = "#ff8a3c", uniforms = { bands = bands } },
}
ml.sphere {
  name = "glow", label = "glow.glsl", position = { 1.4, 1, 0 },
  material = { shader = "shaders/glow.glsl", base_color = "#1c2450", uniforms = { width = width } },
}

lesson.follow_clicks("^glow$", "glow", { 2.1, 1.45, 0.55 })

function ml.update()
  local _, point, N = lesson.on_ball()
  local at = lesson.vectors(point, N, light.to_light)
  local n_dot_l, angle = lesson.cosine(N, at.L), math.asin(math.min(lesson.cosine(N, at.V), 1))
  lesson.arrows(point, 0.9, { N = N, L = at.L, V = at.V })
  lesson.formula {
    ("toon: ceil(N·L × bands) / bands = ceil(%.2f × %d) / %d = %.2f"):format(n_dot_l, bands, bands, math.ceil(n_dot_l * bands) / bands),
    ("glow: exp(−asin(N·V)² / (2 width²)) = exp(−%.2f² / (2 × %.2f²)) = %.3f"):format(angle, width, math.exp(-angle ^ 2 / (2 * width ^ 2))),
  }
end
