-- Ambient light comes from all round, so a point gets less of it where something is near.
local lesson = dofile "lib/lesson.lua"
local reach = ml.param("distance", 3, { min = 0.1, max = 6, help = "How far the rasteriser looks for what is near, in metres" })

lesson.say "Under even light, things float. Right of the wipe, each pixel searches the depths around it for what hides the sky."
lesson.say "That is an estimate: what is off screen, hidden or beyond 'distance' is missed. Right-click the floor."
ml.settings { compare = { ambient_occlusion = reach } }
ml.camera { position = { 0, 5, 10 }, target = { 0, 0.6, 0 }, fov = 30 }
ml.environment { color = 0.9 }

ml.plane { name = "floor", size = 60, material = { shading = "lambert", diffuse = 0.7 } }
for _, x in ipairs { -2.4, 2.4 } do
  ml.sphere { position = { x, 1, 0 }, material = { shading = "lambert", diffuse = "#e0b088" } }
end

lesson.follow_clicks("^floor$", "floor", { 2.9, 0, 0.9 })

function ml.update()
  local point = ml.state.point
  local centre = ml.vec3(point.x < 0 and -2.4 or 2.4, 1, 0)
  local d = (centre - point):length()
  lesson.arrows(point, 0.8, { N = ml.vec3(0, 1, 0) })
  ml.line(point, centre, { color = "#ffd75a" })
  lesson.formula {
    "A ball of radius r, d away and at θ from the normal, hides (r / d)² × cos θ of the light.",
    ("Here the truth is 1 − (1 / %.2f)² × %.2f = %.2f."):format(d, 1 / d, 1 - 1 / d ^ 3),
  }
end
