-- Light adds up in linear values, but a screen wants them encoded.
local lesson = dofile "lib/lesson.lua"
local gamma = ml.param("gamma", 2.2, { min = 1, max = 3, help = "Used when curve is gamma" })
local curve = ml.param("curve", "srgb", { choices = { "srgb", "gamma" } })

lesson.say "Left of the wipe the picture is encoded; right of it, not. Drag the wipe. Half the light is code 188, not 128."
ml.settings { encoding = curve == "srgb" and "srgb" or gamma, compare = { encoding = "none" }, wipe = 0.56, background = 0.004 }
ml.camera { position = { 0, 0, 10 }, ortho_height = 9 }

local ramp = ml.texture { size = { 1024, 1 }, pixel = function(u) return u end }
ml.box {
  name = "ramp", position = { 0, 2.3, 0 }, size = { 14, 1.6, 0.1 },
  material = { shading = "unlit", diffuse_map = { file = ramp, wrap = "clamp" } },
}
for _, level in ipairs { 0, 0.18, 0.5, 1 } do
  ml.cone {
    label = level == 0.5 and "linear 0.5" or tostring(level), position = { 14 * level - 7, 1.3, 0 }, radius = 0.12, height = 0.3,
    material = { shading = "unlit", base_color = "orange" },
  }
end

-- Where the two pools overlap there is twice the light. Only the encoded picture shows it as that.
ml.box { name = "wall", position = { 0, -2, -1 }, size = { 14, 4.2, 0.1 }, material = { shading = "lambert", diffuse = 1 } }
for _, x in ipairs { -4.6, -2.6, 2.6, 4.6 } do
  ml.spot_light {
    position = { x, -2, 20 }, direction = { 0, 0, -1 }, inner = 4.6, outer = 4.8, attenuation = { 1, 0, 0 },
    intensity = 0.3 * math.pi,
  }
end
for _, x in ipairs { -3.6, 3.6 } do
  ml.group { label = "0.3 + 0.3", position = { x, -1.8, 0 } }
end

lesson.follow_clicks("^ramp$", "ramp", { -4.48, 2.3, 0 })

function ml.update()
  local x = ml.state.point.x
  local linear = math.max(0, math.min((x + 7) / 14, 1))
  local encoded, rule = linear ^ (1 / gamma), ("%.3f^(1/%.2f)"):format(linear, gamma)
  if curve == "srgb" and linear > 0.0031308 then
    encoded, rule = 1.055 * linear ^ (1 / 2.4) - 0.055, ("(1.055 × %.3f^(1/2.4) − 0.055)"):format(linear)
  elseif curve == "srgb" then
    encoded, rule = 12.92 * linear, ("12.92 × %.4f"):format(linear)
  end
  ml.arrow({ x, 3.55, 0 }, { x, 3.1, 0 }, { color = "#ffe9b0" })
  lesson.formula {
    ("Right-click the ramp. At the arrow, code = 255 × %s = %.0f; unencoded, %.0f."):format(rule, 255 * encoded, 255 * linear),
  }
end
