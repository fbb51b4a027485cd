-- Under `indirect`, a lamp's image keeps its light when it is smaller than a pixel, wherever it falls.
local spec = require "spec"

local MIRROR = { base_color = 1, metallic = 1, roughness = 0 }
local PICTURE = (2 * math.tan(math.rad(15))) ^ 2 -- its area, 1 m from the camera

local function test(name, body)
  spec.test(name, function()
    ml.settings { indirect = true, size = 32, samples = 4 }
    ml.camera { position = { 0, 0, 1 }, fov = 30 }
    body()
  end)
end

local function mean() return (ml.render {}:mean()) end

-- The image is 5 m away, where a pixel is 0.08 m wide. It gives the camera E = I / d².
for _, radius in ipairs { 0, 0.01, 0.04 } do
  test(("a lamp of radius %g does not pulse as it moves in a mirror"):format(radius), function()
    spec.wall(MIRROR)
    local lamp = ml.point_light { radius = radius, intensity = 25 * PICTURE }
    for x = 0, 0.04, 0.01 do
      lamp.position = { x, x / 2, 4 }
      spec.near(mean(), 1, 0.06)
    end
  end)
end

-- A mirror ball of radius r sends E r² / 4 in every direction.
test("a sun's glint on a small ball has all its light", function()
  ml.camera { ortho_height = 2 }
  ml.directional_light { to_light = { 1, 1, 2 }, intensity = 64 }
  local ball = ml.sphere { radius = 0.5, material = MIRROR }
  for x = 0, 0.03, 0.01 do
    ball.position = { x, x / 2, 0 }
    spec.near(mean(), 1, 0.08)
  end
end)

test("the image of a thin tube is unbroken", function()
  spec.wall(MIRROR)
  ml.area_light { position = { 0, 0, 4 }, direction = { 0, 0, -1 }, roll = 5, size = { 8, 0.005 }, intensity = 100 }
  local image, typical = ml.render {}, mean()
  for x = 0, image.width - 1 do
    local sum = 0
    for y = 0, image.height - 1 do sum = sum + spec.rgb(image, x, y).x end
    spec.near(sum / image.height, typical, 0.15)
  end
end)

-- A rod turns the view about its axis only, so along it, the lamp's image is as short as in a flat mirror.
test("a panel's glint on a thin rod is there, and short", function()
  ml.settings { size = 128 }
  ml.cylinder { radius = 0.004, height = 2, rotation = { 0, 0, 45 }, material = MIRROR }
  ml.area_light { position = { 0, 0, 2 }, target = { 0, 0, 0 }, size = 0.15, intensity = 1 }
  local image = ml.render {}
  spec.near(image:mean() / ml.render { renderer = "path", paths = 256 }:mean(), 1, 0.35)
  spec.within(spec.at(image, { 0.05, -0.05, 0 }).x / image:max(), 0, 0.01)
end)

-- As in a periscope. Its image is 2 + 1 + 2 m away.
test("a lamp without a size shows by way of two mirrors", function()
  ml.camera { position = { 0, 0, 2 } }
  ml.plane { size = 2, rotation = { 45, 0, 0 }, material = MIRROR }
  ml.plane { size = 1, position = { 0, 1, 0 }, rotation = { 135, 0, 0 }, material = MIRROR }
  ml.point_light { position = { 0.03, 1.02, 2 }, intensity = 25 * PICTURE }
  spec.near(mean(), 1, 0.08)
end)

-- Each face passes 0.96 of the light.
test("a small lamp shows through a slab of glass", function()
  ml.box { size = { 4, 4, 0.01 }, material = { base_color = 1, transmission = 1, roughness = 0, ior = 1.5 } }
  local lamp = ml.point_light { position = { 0.1, 0.2, -4 }, intensity = 25 * PICTURE }
  spec.near(mean(), 0.96 ^ 2, 0.08)
  lamp.radius = 0.01
  spec.near(mean(), 0.96 ^ 2, 0.08)
  lamp:remove()
  ml.directional_light { to_light = { 0.03, 0.02, -1 }, intensity = PICTURE }
  spec.near(mean(), 0.96 ^ 2, 0.08)
end)

spec.run()
