-- A shadow map is the depth that the light sees. Whatever lies further away is in shadow.
local lesson = dofile "lib/lesson.lua"
local softness = ml.param("softness", 0, { min = 0, max = 10, help = "The light's radius, in degrees" })

lesson.say "The light draws the scene first, and keeps how far each of its rays gets. A point beyond that is in shadow."
lesson.say "Right-click the floor. To see the map itself, select the light, press O, and choose the depth view."
ml.settings { background = "#1a1d24" }
ml.camera { position = { 0, 4.5, 11 }, target = { 0, 1.1, 0 }, fov = 30 }
local light = ml.directional_light { name = "light", to_light = { -1, 1.2, -0.2 }, ambient = 0.12, shadows = true, softness = softness }
ml.plane { name = "floor", size = 60, material = { shading = "lambert", diffuse = 0.3 } }
local ball = ml.sphere { name = "ball", position = { -0.8, 1.6, 0 }, radius = 0.8, material = { diffuse = "#d0603a", shininess = 40 } }

lesson.steer(light)
lesson.follow_clicks("^floor$", "floor", { 0.7, 0, 0.4 })

function ml.update()
  local point, L = ml.state.point, light.to_light:normalize()
  -- The ray starts on the map's plane, which is 2 m before the ball's centre.
  local along = (ball.position - point):dot(L)
  local start, depth = point + L * (along + 2), along + 2
  local miss = (point + L * along - ball.position):length()
  local stored = miss < ball.radius and math.min(2 - math.sqrt(ball.radius ^ 2 - miss ^ 2), depth) or depth
  ml.line(start - L * stored, point, { color = "#8b93a3" })
  ml.arrow(start, start - L * stored, { color = "#ffd75a" })
  lesson.formula {
    ("stored depth %.2f m %s the point's depth %.2f m, so it is %s"):format(
      stored, stored < depth and "<" or "=", depth, stored < depth and "in shadow" or "lit"),
    ("The edge blurs over 2 × gap × tan(softness) = 2 × %.2f × tan(%.1f°) = %.2f m."):format(
      along, softness, 2 * along * math.tan(math.rad(softness))),
  }
end
