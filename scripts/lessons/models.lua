-- Lambert, Phong and Blinn-Phong.
local lesson = dofile "lib/lesson.lua"
local shininess = ml.param("shininess", 16, { min = 1, max = 128 })
local floor_shininess = ml.param("floor_shininess", 1, { min = 1, max = 16 })

lesson.say "Blinn-Phong needs four times Phong's exponent for the same highlight: N to H is half the angle of R to V."
lesson.say "Below, at low shininess, Phong's highlight ends in an edge, where R·V reaches 0. Right-click a ball."
ml.settings { background = "#1a1d24" }
ml.camera { position = { 0, 4.4, 14 }, target = { 0, 0.4, 0 }, fov = 28 }
local light = ml.directional_light { to_light = { -0.5, 0.7, 1 }, intensity = 1.5, ambient = 0.1 }

local balls = { { "lambert" }, { "phong", 1 }, { "blinn_phong", 1 }, { "blinn_phong", 4 } }
for i, ball in ipairs(balls) do
  local shading, exponent = ball[1], ball[2] and ball[2] * shininess
  ml.sphere {
    name = "ball" .. i, label = exponent and ("%s, n = %.3g"):format(shading, exponent) or shading,
    position = { 2.3 * i - 5.75, 1.9, 0 }, radius = 0.8,
    material = { shading = shading, diffuse = "#c8503c", specular = exponent and 1, shininess = exponent },
  }
end

for i, shading in ipairs { "phong", "blinn_phong" } do
  local x = 4.6 * i - 6.9
  ml.plane {
    name = shading, label = shading, position = { x, -1.1, 1 }, size = { 4.4, 4 },
    material = { shading = shading, diffuse = 0.02, specular = 0.2, shininess = floor_shininess },
  }
  ml.point_light { position = { x, -0.95, 0.7 }, attenuation = { 1, 0, 0 }, range = 2.2, intensity = 6 }
end

lesson.steer(light)
lesson.follow_clicks("^ball", "ball2", { -1.2, 2.35, 0.65 })

function ml.update()
  local _, point, N = lesson.on_ball()
  local at = lesson.vectors(point, N, light.to_light)
  local r_dot_v, n_dot_h = lesson.cosine(at.R, at.V), lesson.cosine(N, at.H)
  lesson.arrows(point, 1.1, at)
  lesson.formula {
    ("Phong: (R·V)^n = %.3f^%.3g = %.3f"):format(r_dot_v, shininess, r_dot_v ^ shininess),
    ("Blinn-Phong: (N·H)^n = %.3f^%.3g = %.3f, and (N·H)^4n = %.3f"):format(
      n_dot_h, shininess, n_dot_h ^ shininess, n_dot_h ^ (4 * shininess)),
  }
end
