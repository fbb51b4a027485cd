-- Three ways to light a scene from all round.
local lesson = dofile "lib/lesson.lua"
local kinds = { "constant", "sh", "exact" }
local kind = ml.param("light", "exact", { choices = kinds, help = "Or press 1 to 3" })
local map = ml.param("map", "sky", { help = "sky, studio, or the path of an .hdr" })
local rotation = ml.param("rotation", 0, { min = -180, max = 180 })

lesson.say "A constant flattens every shape. Nine harmonics do for matte things. A mirror needs the whole map."
lesson.say("Now: " .. kind .. ". Keys 1 to 3 choose.")
ml.settings { exposure = 0.4, tonemap = "neutral" }
ml.camera { position = { 0, 0.4, 9 }, fov = 36 }

if kind == "constant" then
  ml.environment { color = { 0.36, 0.42, 0.55 } }
else
  ml.environment { map = map, rotation = rotation, irradiance = kind }
end

ml.sphere { name = "matte", label = "matte", position = { -3.45, 0, 0 }, material = { shading = "lambert", diffuse = 0.8 } }
ml.sphere { label = "plastic", position = { -1.15, 0, 0 }, material = { extends = "red_plastic", shading = "pbr" } }
ml.sphere { label = "rough metal", position = { 1.15, 0, 0 }, material = { extends = "gold", metallic = 1, roughness = 0.35 } }
ml.sphere { name = "mirror", label = "mirror", position = { 3.45, 0, 0 }, material = { base_color = 0.95, metallic = 1, roughness = 0 } }

---@param key string
function ml.keypressed(key)
  if kinds[tonumber(key)] then ml.set_param("light", kinds[tonumber(key)]) end
end

lesson.follow_clicks("^m", "mirror", { 3, 0.55, 0.7 })

function ml.update()
  local _, point, N = lesson.on_ball()
  local V = (ml.camera().position - point):normalize()
  local R = N * (2 * N:dot(V)) - V
  lesson.arrows(point, 1.2, { N = N, V = V, R = R })
  lesson.formula {
    "matte: colour = albedo / π × the sum of all light(L) × N·L, which depends on N alone",
    ("mirror: colour = F × light(R), with R = 2 (N·V) N − V = (%.2f, %.2f, %.2f). Right-click either ball."):format(R.x, R.y, R.z),
  }
end
