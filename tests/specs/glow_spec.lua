-- The light of glowing things in the rasteriser, against closed forms. A ball of radius r and luminance L has the
-- intensity π r² L.
local spec = require "spec"
local near = spec.near
local pi = math.pi

local function test(name, body)
  spec.test(name, function()
    ml.settings { indirect = true, size = 64, samples = 4, bounces = 0 }
    body()
  end)
end

local function bulb(position, radius, intensity)
  ml.sphere { position = position, radius = radius, material = spec.glowing(intensity / (pi * radius ^ 2)) }
end

-- A white metal that is seen nearly head-on sends back D / 4 of a bulb's illuminance.
local function highlight(normal, to_bulb, roughness, intensity)
  local alpha, cosine = roughness ^ 2, (to_bulb:normalize() + ml.vec3(0, 0, 1)):normalize():dot(normal)
  return intensity / to_bulb:dot(to_bulb) * alpha ^ 2 / (pi * (cosine ^ 2 * (alpha ^ 2 - 1) + 1) ^ 2) / 4
end

test("each of a row of bulbs has its own highlight", function()
  ml.camera { position = { 0, 0, 1 }, ortho_height = 2 }
  spec.wall { base_color = 1, metallic = 1, roughness = 0.12 }
  for i = -3, 3 do bulb({ i / 4 + 1 / 64, 1 / 64, 2 }, 0.002, 1) end
  local image = ml.render {}
  for _, x in ipairs { 0, 2 / 32, 4 / 32 } do
    local place, sum = ml.vec3(x + 1 / 64, 1 / 64, 0), 0
    for i = -3, 3 do sum = sum + highlight(ml.vec3(0, 0, 1), ml.vec3(i / 4 - x, 0, 2), 0.12, 1) end
    near(spec.at(image, place) / sum, 1, 0.15)
  end
end)

test("only the slopes of a normal map that face a bulb show it", function()
  local normal = ml.vec3(0.2, 0, math.sqrt(0.96))
  local function slope(x) return x % 2 == 0 and 0.6 or 0.5, 0.5, x % 2 == 0 and 0.5 + normal.z / 2 or 1 end
  local map = ml.texture { size = { 16, 1 }, pixel = function(u) return slope(math.floor(u * 16)) end }
  ml.camera { position = { 0, 0, 1 }, ortho_height = 0.1 }
  local material = { base_color = 1, metallic = 1, roughness = 0.2, normal_map = { file = map, filter = "nearest" } }
  ml.plane { size = 0.1, rotation = { 90, 0, 0 }, material = material }
  local to_bulb = (normal * (2 * normal.z) - ml.vec3(0, 0, 1)) * 20
  bulb(to_bulb, 0.05, 4)
  local image, peak = ml.render {}, highlight(normal, to_bulb, 0.2, 4)
  near(spec.rgb(image, 33, 32) / peak, 1, 0.1)
  spec.within(spec.rgb(image, 37, 32).x / peak, 0, 0.01)
end)

test("brushed metal stretches a bulb's highlight, as in the path tracer", function()
  ml.camera { position = { 0, 0, 1 }, ortho_height = 2 }
  spec.wall { base_color = 1, metallic = 1, roughness = 0.2, anisotropy = 0.6 }
  bulb({ 0, 0, 2 }, 0.02, 1)
  local image, truth = ml.render {}, ml.render { renderer = "path", paths = 64 }
  for _, place in ipairs { { 0.7, 0, 0 }, { 0, 0.3, 0 } } do near(spec.at(image, place) / spec.at(truth, place).x, 1, 0.2) end
end)

test("a bulb casts the shadow of a thin rod, also from within a globe", function()
  ml.camera { position = { 0, 0, 0.5 }, ortho_height = 1 }
  spec.wall(spec.matte(1))
  bulb({ 0, 0, 10 }, 0.02, 100 * pi / 0.96)
  ml.sphere { position = { 0, 0, 10 }, radius = 0.04, material = { base_color = 1, transmission = 1, roughness = 0 } }
  ml.box { size = { 0.045, 4, 0.01 }, position = { 0, 0, 1 }, material = spec.matte(0) }
  local image = ml.render { size = 256 }
  for y = 20, 220, 40 do
    spec.within(spec.rgb(image, 128, y).x, 0, 0.1)
    near(spec.rgb(image, 140, y), 1, 0.05)
  end
end)

-- In thin fog, a ray that passes a bulb at a distance h gathers density × I × its angle / (4π h).
test("a bulb has a halo in fog, which an object in front hides", function()
  ml.camera { position = { 0, 0, 3 }, ortho_height = 2 }
  ml.fog { size = 4, density = 0.002 }
  bulb({ 0, 0, 0 }, 0.02, 1e4)
  ml.box { size = { 1, 2, 0.01 }, position = { -0.6, 0, 1.9 }, material = spec.matte(0) }
  local image = ml.render { size = 128, view = "fog" }
  for _, x in ipairs { 72, 80, 110 } do
    local h = (x + 0.5) / 64 - 1
    near(spec.rgb(image, x, 64) / (0.002 * 1e4 * 2 * math.atan(2 / h) / (4 * pi * h)), 1, 0.08)
  end
  spec.within(spec.rgb(image, 50, 64).x / spec.rgb(image, 77, 64).x, 0, 0.01)
end)

test("a rough floor reflects more of what lies low, as in the path tracer", function()
  ml.camera { position = { 0, 1, 5 }, target = { 0, 0, 0 }, ortho_height = 0.05 }
  ml.plane { size = 4, material = { base_color = 0, roughness = 0.4 } }
  for _, height in ipairs { 0.6, 4 } do
    local band = ml.box { size = { 8, 1, 0.01 }, position = { 0, height, -5 }, material = spec.glowing(100) }
    near(ml.render {}:mean() / ml.render { renderer = "path", size = 8, paths = 1024 }:mean(), 1, 0.1)
    band.visible = false
  end
end)

test("a slope that would mirror the ground mirrors what is above, as in the path tracer", function()
  local map = ml.texture { size = 1, pixel = function() return 0.5, 0.6, 0.99 end }
  ml.camera { position = { 0, 1.3, 5 }, target = { 0, 0, 0 }, ortho_height = 0.05 }
  ml.plane { size = 1, material = { base_color = 1, metallic = 1, roughness = 0.1, normal_map = map } }
  ml.box { size = { 8, 2, 0.01 }, position = { 0, 1, -5 }, material = spec.glowing(1) }
  near(ml.render {}:mean() / ml.render { renderer = "path", size = 8, paths = 256 }:mean(), 1, 0.1)
end)

test("a ball of glass focuses a bulb's light, as in the path tracer", function()
  ml.settings { size = 128, bounces = 2 }
  ml.plane { size = 4, material = spec.matte(1) }
  ml.sphere { position = { 0, 0.8, 0 }, radius = 0.5, material = { base_color = 1, transmission = 1, roughness = 0 } }
  bulb({ 0, 4, 0 }, 1, 16 * pi)
  ml.camera { position = { 0, 0.2, 0 }, up = { 0, 0, -1 }, ortho_height = 1.4 }
  local image = ml.render {}
  spec.within(spec.at(image, { 0.42, 0, 0 }).x, 0, 0.4)
  ml.camera { ortho_height = 0.02 }
  near(spec.rgb(image, 64, 64) / ml.render { renderer = "path", size = 2, paths = 1024 }:mean(), 1, 0.15)
end)

test("a bulb's halo is counted once, also through a pane", function()
  ml.settings { bounces = 4 }
  ml.camera { position = { 0, 0, 3 }, ortho_height = 1 }
  ml.fog { size = 4, density = 0.002 }
  bulb({ 0, 3, 0 }, 0.8, 1e4)
  local open = ml.render {}:mean()
  ml.box { size = { 20, 0.02, 20 }, position = { 0, 2.1, 0 }, material = { base_color = 1, transmission = 1, roughness = 0 } }
  near(ml.render {}:mean() / open, 0.92, 0.08) -- two faces reflect 4% each
end)

-- The floor's gloss mirrors only the black sky, so its matte lobe is all that shows.
test("a rough metal shows a dark, polished floor as that is", function()
  ml.settings { bounces = 2 }
  ml.camera { position = { 0, 2, 1.5 }, target = { 0, 1, 0 }, ortho_height = 0.05 }
  ml.plane { size = 2, position = { 0, 1, 0 }, rotation = { 90, 0, 0 }, material = { base_color = 1, metallic = 1, roughness = 0.15 } }
  bulb({ 0, 6, 2 }, 1, 100)
  for _, roughness in ipairs { 0.1, 0.3 } do
    local floor = ml.plane { size = 20, material = { base_color = 0.03, roughness = roughness } }
    near(ml.render {}:mean() / ml.render { renderer = "path", size = 8, paths = 512 }:mean(), 1, 0.15)
    floor.visible = false
  end
end)

-- The reflector gets Ω = 4 asin(a² / (a² + h²)) of the bulb's light, and sends it back as a small matte source.
test("a small reflector behind a hidden bulb lights a wall evenly", function()
  ml.settings { bounces = 1 }
  ml.camera { position = { 0, 0, 1 }, ortho_height = 0.5 }
  spec.wall(spec.matte(1))
  bulb({ 0, 0, 3 }, 0.002, 10)
  ml.box { size = { 0.008, 0.008, 0.0001 }, position = { 0, 0, 2.996 }, material = spec.matte(0) }
  ml.box { size = { 0.1, 0.1, 0.001 }, position = { 0, 0, 3.0505 }, material = spec.matte(1) }
  local image, expected = ml.render {}, 10 * 4 * math.asin(0.5) / (pi * 3.05) ^ 2
  for x = 8, 56, 16 do near(spec.rgb(image, x, x) / expected, 1, 0.1) end
end)

spec.run()
