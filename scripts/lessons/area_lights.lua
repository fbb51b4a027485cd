-- A lamp with a size: the same light from a wider source gives softer shadows and broader highlights.
local lesson = dofile "lib/lesson.lua"
local size = ml.param("size", 1.2, { min = 0.05, max = 3, help = "Of the square lamp, in metres" })

lesson.say "Move 'size'. The floor stays as bright, but the shadow's edge widens and the lamp's reflection grows and dims."
lesson.say "In the penumbra, between the lines, the ball hides only a part of the lamp."
ml.settings { tonemap = "neutral", background = "#14161c" }
ml.camera { position = { 0, 3.6, 12.5 }, target = { 0, 1.9, 0 }, fov = 34 }
ml.environment { color = 0.04, backdrop = false }
local lamp = ml.area_light { name = "lamp", position = { 0, 4.4, 0 }, size = size, intensity = 45, shadows = true }
ml.plane { name = "floor", size = 60, material = { shading = "lambert", diffuse = 0.7 } }
local ball = ml.sphere { name = "ball", position = { 0, 1.5, 0 }, radius = 0.7, material = { base_color = "#b03a2c", roughness = 0.15 } }
ml.sphere { position = { -3.2, 0.8, 0 }, radius = 0.8, material = { base_color = 0.9, metallic = 1, roughness = 0.12 } }

function ml.update()
  local width, height = lamp.size[1], lamp.size[2]
  local rim = ball.position + { ball.radius, 0, 0 }
  local above, below = lamp.position.y - rim.y, rim.y
  for side = -1, 1, 2 do -- from each end of the lamp, past the ball's side, to the floor
    local from = lamp.position + { side * width / 2, 0, 0 }
    ml.line(from, from:lerp(rim, 1 + below / above), { color = "#ffd75a" })
  end
  ml.line(lamp.position - { width / 2, 0, 0 }, lamp.position + { width / 2, 0, 0 }, { width = 6 })
  lesson.formula {
    ("luminance = intensity / area = %.3g cd / %.3g m² = %.3g cd/m²"):format(
      lamp.intensity, width * height, lamp.intensity / (width * height)),
    ("penumbra ≈ size × (ball to floor) / (lamp to ball) = %.2f × %.2f / %.2f = %.2f m"):format(width, below, above, width * below / above),
  }
end
