-- Under `indirect`, each lobe of a material weighs all light as its formula weighs a lamp's, however it is seen.
local spec = require "spec"

local SHEEN = { base_color = 0.02, roughness = 1, specular_weight = 0, sheen = 1 }
local PHONG = { shading = "phong", diffuse = 0.05, specular = 0.5, shininess = 20 }
local FLOORS = {
  { "a satin non-metal", { base_color = 0.1, roughness = 0.5 } },
  { "brushed metal", { base_color = 0.7, metallic = 1, roughness = 0.35, anisotropy = 0.7 } },
  { "rough metal", { base_color = 0.7, metallic = 1, roughness = 0.75 } },
  { "a satin coat", { base_color = 0.05, specular_weight = 0, clearcoat = 1, clearcoat_roughness = 0.4 } },
  { "sheen", SHEEN },
  { "a classic highlight", { shading = "blinn_phong", diffuse = 0.05, specular = 0.5, shininess = 30 }, 0.15 },
  { "Phong's round highlight", PHONG },
  { "an own shader's faint highlight", { shader = "burley", base_color = 0.1, roughness = 0.35 }, 0.15 },
  { "an own shader's stretched highlight", { shader = "ward" }, 0.15 },
}

local function set_up(material)
  ml.settings { indirect = true, size = 32 }
  ml.camera { position = { 0, 1, 2 }, target = { 0, 0, 0 }, fov = 4 }
  ml.plane { size = 2, material = material }
end

local function mean() return (ml.render {}:mean()) end

for _, floor in ipairs(FLOORS) do
  local name, material, tolerance = floor[1], floor[2], floor[3] or 0.1

  -- A ball of luminance L and radius r has the intensity L π r².
  spec.test(name .. " takes a glowing ball for a lamp, also behind glass that bends nothing", function()
    set_up(material)
    local place = { 0, 2, -4 }
    local lamp = ml.point_light { position = place, intensity = 100, radius = 0.5 }
    local expected = mean()
    lamp.visible = false
    ml.sphere { position = place, radius = 0.5, material = spec.glowing(100 / (math.pi * 0.5 ^ 2)) }
    spec.near(mean() / expected, 1, tolerance)
    local nothing = { base_color = 1, transmission = 1, roughness = 0, ior = 1 }
    ml.box { position = { 0, 0.9, 1.8 }, size = { 0.1, 0.1, 0.01 }, material = nothing }
    spec.near(mean() / expected, 1, tolerance)
  end)
end

-- A sky of luminance 1 within this angle of the zenith is a distant disc, which gives an irradiance of π sin².
spec.test("sheen weighs the environment as it does a lamp", function()
  set_up(SHEEN)
  local sun = ml.directional_light { to_light = { 0, 1, 0 }, intensity = math.pi * math.sin(math.pi / 16) ^ 2 }
  local expected = mean()
  sun.visible = false
  local map = ml.texture { size = { 256, 128 }, pixel = function(_, v) return math.abs(v - 0.5) > 7 / 16 and 1 or 0 end }
  ml.environment { intensity = 1, map = map }
  spec.near(mean() / expected, 1, 0.15)
end)

-- The sun lies so far out in these lobes that they show next to nothing of it, where GGX's long tail would.
for _, case in ipairs { { "Phong's", PHONG }, { "Ward's", { shader = "ward", uniforms = { spread = { 0.2, 0.2 } } } } } do
  spec.test(case[1] .. " highlight of the sky is as bright in a sun's shadow as it is without that sun", function()
    set_up(case[2])
    ml.box { position = { 0, 3, 0 }, size = { 1.5, 0.01, 1.5 }, material = spec.matte(0) }
    local function mean_under(sun)
      local function pixel(_, v) return math.abs(v - 0.5) > 31 / 64 and sun or 1 end
      ml.environment { intensity = 1, map = ml.texture { size = { 256, 128 }, pixel = pixel } }
      return mean()
    end
    spec.near(mean_under(3000) / mean_under(1), 1, 0.15)
  end)
end

-- A mirror of reflectance 1 lights the floor as the lamp's image would.
for _, case in ipairs {
  { "sheen", SHEEN },
  { "rough metal", { base_color = 0.7, metallic = 1, roughness = 0.8 } },
  { "a dark satin floor", { base_color = 0.02, roughness = 0.35 } },
} do
  spec.test(case[1] .. " takes what a mirror throws for a lamp's light", function()
    set_up(case[2])
    ml.settings { bounces = 1, samples = 16 }
    ml.camera { fov = 12 }
    local lamp = ml.spot_light { position = { 0, 2, -3 }, target = { 0, 0, 0 }, inner = 15, outer = 16, intensity = 100 }
    local expected = mean()
    lamp.position, lamp.direction = { 0, 2, 0 }, { 0, -2, -3 }
    ml.box { position = { 0, 1, -1.505 }, size = { 2, 1.6, 0.01 }, material = { base_color = 1, metallic = 1, roughness = 0 } }
    spec.near(mean() / expected, 1, 0.15)
  end)
end

-- A small patch of luminance L gives the irradiance L A cos cos / d². The lamp's formula says what L is, towards the card.
for _, case in ipairs {
  { "rough metal", { base_color = 0.7, metallic = 1, roughness = 0.6 } },
  { "a dark satin floor", { base_color = 0.03, roughness = 0.45 } },
  { "sheen", SHEEN },
} do
  spec.test("the light that bounces off " .. case[1] .. " goes where its formula sends it", function()
    ml.settings { indirect = true, size = 32, bounces = 1, samples = 16 }
    ml.plane { size = 1, material = case[2] }
    local lamp = ml.spot_light { position = { 0, 10, -10 }, target = { 0, 0, 0 }, inner = 3, outer = 3.1, intensity = 1e4 }
    local card = ml.plane { size = 0.1, material = { shading = "lambert", diffuse = 1 } }
    for _, side in ipairs { -1, 1 } do
      local place = ml.vec3(side * 0.5, 2, side * 2)
      card.visible, lamp.visible = false, true
      ml.camera { position = place, target = { 0, 0, 0 }, fov = 10 }
      local distance = place:length()
      local expected = mean() * (place.y / distance) ^ 2 / (math.pi * distance ^ 2)
      card.visible, card.position, card.rotation = true, place, { 180, 0, 0 }
      ml.camera { position = place - ml.vec3(0, 0.1, 0.01), target = place, fov = 20 }
      spec.near(mean() / expected, 1, 0.15)
    end
  end)
end

spec.run()
