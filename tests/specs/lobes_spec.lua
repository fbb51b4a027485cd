-- Under `indirect`, each lobe of a material weighs all light as its formula weighs a lamp's, however it is seen.
local spec = require "spec"

local SHEEN = { base_color = 0.02, roughness = 1, specular_weight = 0, sheen = 1 }
local PHONG = { shading = "phong", diffuse = 0.05, specular = 0.5, shininess = 20 }
local FLOORS = {
  { "a satin non-metal", { base_color = 0.1, roughness = 0.5 } },
  { "brushed metal", { base_color = 0.7, metallic = 1, roughness = 0.35, anisotropy = 0.7 } },
  { "rough metal", { base_color = 0.7, metallic = 1, roughness = 0.75 } },
  { "a rough part metal", { base_color = 0.7, metallic = 0.8, roughness = 0.75 } },
  { "a rough non-metal", { base_color = 0.25, roughness = 0.7 } },
  { "cook_torrance's metal", { shading = "cook_torrance", base_color = 0.7, metallic = 1, roughness = 0.7 }, 0.15 },
  { "a satin coat", { base_color = 0.05, specular_weight = 0, clearcoat = 1, clearcoat_roughness = 0.4 } },
  { "sheen", SHEEN },
  { "a classic highlight", { shading = "blinn_phong", diffuse = 0.05, specular = 0.5, shininess = 30 }, 0.15 },
  { "Phong's round highlight", PHONG, 0.15 },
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

spec.test("the irradiance of a floor does not depend on its own lobes", function()
  set_up { name = "floor", base_color = 0.7, metallic = 1, roughness = 0.6 }
  ml.sphere { position = { 0, 2, -4 }, radius = 0.5, material = spec.glowing(100) }
  local expected = 100 * math.pi * 0.5 ^ 2 / 20 * 2 / math.sqrt(20)
  spec.near(ml.render { view = "irradiance" }:mean() / expected, 1, 0.05)
end)

spec.test("a glowing strip leaves no specks in Phong's highlight", function()
  ml.settings { indirect = true, size = { 480, 270 } }
  ml.camera { position = { 0, 0.9, 3.2 }, target = { 0, 0.35, 0 }, fov = 38 }
  ml.plane { size = 6, material = PHONG }
  ml.box { position = { 0, 0.9, -1.2 }, size = { 2, 0.04, 0.04 }, material = spec.glowing(60) }
  local image = ml.render {}
  for y = 180, 260 do
    for x = 140, 340 do
      spec.within(2 * image:pixel(x, y) / (image:pixel(x - 3, y) + image:pixel(x + 3, y)), 0.95, 1.05)
    end
  end
end)

-- The floor mirrors the lamp's left half, and a card hides the right one.
spec.test("a softbox's shadow on rough metal is that of the part of it that the lobe sees", function()
  set_up { base_color = 0.7, metallic = 1, roughness = 0.6 }
  ml.settings { indirect = false }
  local lamp = ml.area_light { position = { 0, 1, -2 }, direction = { 0, 0, 1 }, size = { 0.75, 0.5 }, intensity = 10, shadows = true }
  local expected = mean()
  lamp.position, lamp.size, lamp.intensity = { 0.375, 1, -2 }, { 1.5, 0.5 }, 20
  ml.box { position = { 0.875, 1, -1.99 }, size = { 1, 1, 0.001 }, material = spec.matte(0) }
  spec.near(mean() / expected, 1, 0.06)
end)

-- From the middle of a ball, light leaves square to its face, and what is reflected there leaves later.
spec.test("lamps in glass globes each keep their highlight", function()
  set_up { base_color = 0, roughness = 0.22 }
  ml.camera { fov = 1 }
  for x = -1.5, 1.5, 0.75 do
    ml.point_light { position = { x, 1, -2 }, intensity = 10, radius = 0.02 }
  end
  local expected = mean()
  for x = -1.5, 1.5, 0.75 do
    ml.sphere { position = { x, 1, -2 }, radius = 0.15, material = "frosted_glass" }
  end
  spec.near(mean() / expected, 1, 0.12)
end)

spec.test("behind frosted glass, a glowing panel makes the highlight that a softbox does", function()
  set_up { base_color = 0, roughness = 0.25 }
  ml.box { position = { 0, 1, -1.9 }, size = { 1.5, 1.5, 0.01 }, material = "frosted_glass" }
  local lamp = ml.area_light { position = { 0, 1, -2 }, direction = { 0, 0, 1 }, size = 1, intensity = 10 }
  local expected = mean()
  lamp.visible = false
  ml.plane { position = { 0, 1, -2 }, rotation = { 90, 0, 0 }, size = 1, material = spec.glowing(10) }
  spec.near(mean() / expected, 1, 0.2)
end)

-- Far beyond its focus, a ball has spread its light over tens of times its own shadow's area.
spec.test("a glass ball casts a shadow in a satin floor's highlight", function()
  set_up { base_color = 0, roughness = 0.4 }
  ml.point_light { position = { 0, 2, -4 }, intensity = 100, radius = 0.05 }
  local open = mean()
  ml.sphere { position = { 0.3, 1, -2 }, radius = 0.4, material = "glass" }
  spec.within(mean() / open, 0, 0.15)
end)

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
