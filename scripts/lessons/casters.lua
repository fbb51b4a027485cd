-- The three kinds of light.
local lesson = dofile "lib/lesson.lua"
local outer = ml.param("outer", 24, { min = 5, max = 45, help = "The spots' half angle" })
local daylight = ml.param("directional", 0.5, { min = 0, max = 3 })

lesson.say "Directional light is the same everywhere. A point light fades with distance. A spot adds a cone."
lesson.say "Right-click the floor to see what each would give there, shadows aside. Drag a light to move it."
ml.settings { markers = true }
ml.camera { position = { 0, 7, 12.5 }, target = { 0, 0.5, 0 }, fov = 30 }
ml.plane { name = "floor", size = 60, material = { diffuse = 0.6, specular = 0.1, shininess = 30 } }

ml.directional_light { name = "directional", to_light = { 0.5, 1, -0.7 }, color = "#9db8ff",
  intensity = daylight, ambient = 0.15, shadows = true }
ml.point_light { name = "point", position = { -4.4, 1.5, 0.9 }, kelvin = 2900, intensity = 5, shadows = true }
ml.spot_light { name = "hard", position = { 0, 3.4, 0.4 }, inner = outer, outer = outer, color = "#8affc0", intensity = 20, shadows = true }
ml.spot_light { name = "soft", position = { 4, 3.4, 0.4 }, inner = 0, outer = outer, color = "#ff9ad0", intensity = 34, shadows = true }

for i, label in ipairs { "point", "spot, inner = outer", "spot, inner = 0" } do
  ml.sphere { position = { 4 * i - 8, 0.45, -0.1 }, radius = 0.45, material = { diffuse = 0.8, shininess = 60 } }
  ml.group { label = label, position = { 4 * i - 8, 0, 2.3 } }
end

lesson.follow_clicks("^floor$", "floor", { 3.1, 0, 1 })

function ml.update()
  local point, N = ml.state.point, ml.vec3(0, 1, 0)
  local sun = ml.find "directional"
  local n_dot_l = lesson.cosine(N, sun.to_light:normalize())
  local lines = { ("directional: E = I × N·L = %.3g × %.2f = %.3f lux"):format(sun.intensity, n_dot_l, sun.intensity * n_dot_l) }
  for _, name in ipairs { "point", "hard", "soft" } do
    local lamp = ml.find(name)
    local d, L = (lamp.position - point):length(), (lamp.position - point):normalize()
    local cone = 1
    if name ~= "point" then
      local axis = (lamp.target and lamp.target - lamp.position or lamp.direction):normalize()
      local edge, full = math.cos(math.rad(lamp.outer)), math.cos(math.rad(lamp.inner))
      cone = ml.ease((-L:dot(axis) - edge) / math.max(full - edge, 1e-9))
    end
    if cone > 0 then ml.line(point, lamp.position, { color = lamp.color }) end
    lines[#lines + 1] = ("%s: E = I × cone × N·L / d² = %.3g × %.2f × %.2f / %.2f² = %.3f lux"):format(
      name, lamp.intensity, cone, lesson.cosine(N, L), d, lamp.intensity * cone * lesson.cosine(N, L) / d ^ 2)
  end
  lesson.arrows(point, 1, { N = N })
  lesson.formula(lines)
end
