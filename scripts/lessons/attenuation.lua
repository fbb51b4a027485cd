-- Ways for light to fade with distance.
local lesson = dofile "lib/lesson.lua"
local encoding = ml.param("encoding", "srgb", { choices = { "srgb", "none" } })
local falloffs = {
  { "1/d²", { attenuation = { 0, 0, 1 } }, function(d) return 1 / d ^ 2 end },
  { "1/d", { attenuation = { 0, 1, 0 } }, function(d) return 1 / d end },
  { "1/(1 + 0.35d + 0.44d²)", { attenuation = { 1, 0.35, 0.44 } }, function(d) return 1 / (1 + 0.35 * d + 0.44 * d ^ 2) end },
  { "(1 − (d/6)⁴)² / d², a range of 6", { range = 6 }, function(d) return math.max(1 - (d / 6) ^ 4, 0) ^ 2 / d ^ 2 end },
  { "exp(−0.3d) / d², as in fog", { absorption = 0.3 }, function(d) return math.exp(-0.3 * d) / d ^ 2 end },
}
local shown = ml.param("falloff", 1, { min = 1, max = #falloffs, step = 1, help = "Or press 1 to 5" })

lesson.say "Real light falls as 1/d². Unencoded, on the right, that looks too dark, which is why old code uses 1/d."
lesson.say("Now: " .. falloffs[shown][1] .. ". Keys 1 to 5 choose another. Right-click the floor to measure there.")
ml.settings { encoding = encoding, compare = { encoding = "none" } }
ml.camera { position = { 0, 10, 13 }, target = { 0, 0, -0.4 }, fov = 34 }

local matte = ml.material { shading = "lambert", diffuse = 0.8 }
ml.plane { name = "floor", size = 60, material = matte }
for metres = 2, 8, 2 do
  for _, side in ipairs { -1, 1 } do
    ml.sphere { label = metres .. " m", position = { side * metres, 0.45, 0 }, radius = 0.45, material = matte }
  end
end

local lamp = ml.point_light(falloffs[shown][2])
lamp.name, lamp.position, lamp.intensity, lamp.kelvin = "lamp", { 0, 1.5, 0 }, 8, 4500
ml.sphere { parent = lamp, radius = 0.1, casts_shadow = false, material = { shading = "unlit", base_color = 1 } }

---@param key string
function ml.keypressed(key)
  if falloffs[tonumber(key)] then ml.set_param("falloff", tonumber(key)) end
end

lesson.follow_clicks("^floor$", "floor", { -3, 0, 2 })

function ml.update()
  local point = ml.state.point
  local d = (lamp.position - point):length()
  local n_dot_l, falloff = math.max(lamp.position.y - point.y, 0) / d, falloffs[shown][3](d)
  ml.line(lamp.position, point, { color = "#ffd75a" })
  lesson.arrows(point, 1.2, { N = ml.vec3(0, 1, 0) })
  lesson.formula {
    ("At d = %.2f m, falloff = %s = %.4f"):format(d, falloffs[shown][1], falloff),
    ("E = I × falloff × N·L = %.3g × %.4f × %.2f = %.3f lux"):format(lamp.intensity, falloff, n_dot_l, lamp.intensity * falloff * n_dot_l),
  }
end
