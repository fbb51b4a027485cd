-- Ways for light to fade with distance.
local encoding = ml.param("encoding", "srgb", { choices = { "srgb", "none" } })
local falloffs = {
  { "1/d²", { attenuation = { 0, 0, 1 } } },
  { "1/d", { attenuation = { 0, 1, 0 } } },
  { "1/(1 + 0.35d + 0.44d²)", { attenuation = { 1, 0.35, 0.44 } } },
  { "1/d², range 6", { range = 6 } },
  { "1/d², absorption 0.3", { absorption = 0.3 } },
}
local shown = ml.param("falloff", 1, { min = 1, max = #falloffs, step = 1, help = "Or press 1 to 5" })

ml.text "Real light falls as 1/d². Unencoded, on the right, that looks too dark, which is why old code uses 1/d."
ml.text("Now: " .. falloffs[shown][1] .. ". Keys 1 to 5 choose another.")
ml.settings { encoding = encoding, compare = { encoding = "none" } }
ml.camera { position = { 0, 10, 13 }, target = { 0, 0, -0.4 }, fov = 34 }

local matte = ml.material { shading = "lambert", diffuse = 0.8 }
ml.plane { size = 60, material = matte }
for metres = 2, 8, 2 do
  for _, side in ipairs { -1, 1 } do
    ml.sphere { label = metres .. " m", position = { side * metres, 0.45, 0 }, radius = 0.45, material = matte }
  end
end

local lamp = ml.point_light(falloffs[shown][2])
lamp.name, lamp.position, lamp.intensity, lamp.kelvin = "lamp", { 0, 1.5, 0 }, 8, 4500
ml.sphere { parent = lamp, radius = 0.1, material = { shading = "unlit", base_color = 1 } }

---@param key string
function ml.keypressed(key)
  if falloffs[tonumber(key)] then ml.set_param("falloff", tonumber(key)) end
end
