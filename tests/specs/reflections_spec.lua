-- Under `indirect`, what shows in glass, water and satin metal is even, and as bright as it should be.
local spec = require "spec"

local function mean(options) return ml.vec3(ml.render(options or {}):mean()) end

local function mean_of_row(image, y, first, last)
  local sum = 0
  for x = first, last do
    sum = sum + spec.rgb(image, x, y).z
  end
  return sum / (last - first + 1)
end

-- The bars, their shadows and the wall are the same from left to right.
for _, thin in ipairs { true, false } do
  spec.test(("level shadows are even in the reflection of %s glass"):format(thin and "thin" or "solid"), function()
    ml.settings { indirect = true, size = { 12, 48 }, samples = 4, bounces = 3 }
    ml.camera { position = { 0, 0, 1 }, fov = 20 }
    ml.box { size = { 4, 4, 0.01 }, material = ml.material("glass", { thin = thin, roughness = 0 }) }
    ml.plane { size = 40, position = { 0, 0, 5 }, rotation = { -90, 0, 0 }, material = spec.matte(0.5) }
    for y = 1.5, 3.7, 0.137 do
      ml.box { position = { 0, y + 0.5, 2 }, size = { 40, 0.05, 0.01 }, material = spec.matte(0) }
    end
    ml.directional_light { to_light = { 0, 1, -1 }, intensity = 100 }
    local image, typical = ml.render {}, mean().z
    for y = 0, image.height - 1 do
      for x = 4, 7 do
        spec.within((spec.rgb(image, x, y).z - mean_of_row(image, y, 4, 7)) / typical, -0.05, 0.05)
      end
    end
  end)
end

-- Wherever the shore crosses a pixel, that lies between the bank above and its image below.
spec.test("a shoreline has no dashes", function()
  ml.settings { indirect = true, size = { 4, 24 }, samples = 4 }
  ml.environment { color = 0.1, intensity = 1 }
  ml.directional_light { to_light = { 0, 1, 1 }, intensity = 3 }
  ml.plane { size = 100, material = "water" }
  ml.plane { size = 40, rotation = { 8, 0, 0 }, material = spec.matte(0.4) }
  for step = 0, 7 do
    ml.camera { position = { 0, 1.6, 50 }, target = { 0, step * 0.0045, 0 }, fov = 1 }
    local image = ml.render {}
    for y = 10, 14 do
      local above, below = spec.rgb(image, 2, y - 1).y, spec.rgb(image, 2, y + 1).y
      spec.within(spec.rgb(image, 2, y).y, 0.95 * math.min(above, below), 1.05 * math.max(above, below))
    end
  end
end)

spec.test("car paint is no brighter in a satin floor than the path tracer has it", function()
  ml.settings { indirect = true, size = 96, samples = 4, paths = 64 }
  ml.camera { position = { 0, 1.6, 4.5 }, target = { 0, -0.2, 0 }, fov = 25 }
  ml.plane { size = 4, material = { base_color = 0.7, metallic = 1, roughness = 0.3 } }
  local ring = ml.torus { position = { 0, 0.6, 0 }, radius = 0.5, tube_radius = 0.25, material = "car_paint" }
  ml.area_light { position = { 0, 4, 0 }, size = { 3, 1 }, intensity = 20 }
  for turn = 20, 80, 30 do
    ring.rotation = { turn, 0, 0 }
    spec.near(mean().z / mean({ renderer = "path" }).z, 1, 0.05)
  end
end)

spec.test("a room of satin metal is dark between the images of its lamp and its floor", function()
  ml.settings { indirect = true, size = 24, paths = 1024 }
  ml.camera { position = { 0.5, 1.4, 0.8 }, target = { -0.3, 1.3, -0.9 }, fov = 20 }
  ml.box { position = { 0, 1.15, 0 }, size = { 1.6, 2.4, 1.8 }, material = { base_color = 0.7, metallic = 1, roughness = 0.28 } }
  ml.plane { size = 2, material = spec.matte(0.15) }
  ml.plane { size = 2, position = { 0, 2.3, 0 }, material = spec.matte(0.75) }
  ml.area_light { position = { 0, 2.29, 0 }, size = 0.5, intensity = 6 }
  spec.near(mean().z / mean({ renderer = "path" }).z, 1, 0.12)
end)

local function face_mirror()
  ml.settings { indirect = true, size = 48, samples = 4 }
  ml.camera { position = { 0, 0, 1 }, fov = 30 }
  spec.wall { base_color = 1, metallic = 1, roughness = 0 }
end

-- Its image is 5 m away, and a ball of radius r covers π r² / d² of the picture's plane.
spec.test("a small glowing ball has all its light in a mirror, though it is glossy", function()
  face_mirror()
  ml.environment { color = 0.01, intensity = 1 }
  ml.sphere { position = { 0, 0, 4 }, radius = 0.05, material = { base_color = 0, emission = 100 } }
  local share = math.pi * (0.05 / 5) ^ 2 / (2 * math.tan(math.rad(15))) ^ 2
  spec.near((mean().x - 0.01) / (100 * share), 1, 0.15)
end)

-- A metal that loses no light is as bright as the even environment that it stands in. The blue lamp only adds noise.
spec.test("satin metal has no dark outline in a mirror", function()
  face_mirror()
  ml.environment { color = 1, intensity = 1 }
  ml.sphere { position = { 0, 0, 2 }, radius = 0.5, material = { base_color = 1, metallic = 1, roughness = 0.3 } }
  ml.point_light { position = { 0, 3, 0.1 }, color = { 0, 0, 1 }, intensity = 50, radius = 0.1 }
  local image = ml.render {}
  for x = 0, image.width - 1 do
    spec.near(spec.rgb(image, x, image.height // 2).x, 1, 0.05)
  end
end)

-- Its facets hide nothing from each other.
spec.test("a polished ring has no dark specks in an even surround", function()
  ml.settings { indirect = true, size = 128, samples = 4, bounces = 256, background = 1 }
  ml.camera { position = { 0, 1.5, 2.5 } }
  ml.environment { color = 1, intensity = 1 }
  ml.torus { radius = 0.7, tube_radius = 0.3, material = { base_color = 1, metallic = 1, roughness = 0 } }
  spec.within(ml.render {}:min(), 0.85, 1.01)
end)

-- A large picture interpolates where its reflections seem even. The floor reflects 0.04, and the pane passes 0.92.
spec.test("small lights behind a pane all show in a polished floor, in a large picture", function()
  ml.settings { indirect = true, size = { 900, 520 }, samples = 4 }
  ml.camera { position = { 0, 0, 1 }, ortho_height = 5.2 }
  spec.wall { base_color = 0, roughness = 0 }.scale = 2
  ml.plane { size = 12, position = { 0, 0, 2 }, rotation = { 90, 0, 0 }, material = ml.material("glass", { thin = true, roughness = 0 }) }
  for i = 1, 40 do
    ml.sphere { position = { i * 0.1037 - 2, i * 0.618 % 1, 3 }, radius = 0.008, material = spec.glowing(1e5) }
  end
  spec.near(mean().x, 0.04 * 0.92 * 1e5 * 40 * math.pi * 0.008 ^ 2 / (9 * 5.2), 0.15)
end)

-- Each of the two sheets hides 0.6 of what is behind it.
spec.test("things that are partly there are even in a mirror", function()
  face_mirror()
  ml.environment { color = { 0, 0, 1 }, intensity = 1 }
  for depth, color in ipairs { { 1, 0, 0 }, { 0, 1, 0 } } do
    local material = { shading = "unlit", base_color = color, opacity = 0.6 }
    ml.plane { size = 8, position = { 0, 0, 1 + depth }, rotation = { -90, 0, 0 }, material = material }
  end
  local image = ml.render {}
  spec.near(ml.vec3(image:min()), { 0.6, 0.24, 0.16 }, 0.02)
  spec.near(ml.vec3(image:max()), { 0.6, 0.24, 0.16 }, 0.02)
end)

spec.test("a satin metal floor shows the lamp that is behind a glass ball", function()
  ml.settings { indirect = true, size = 80, samples = 4, paths = 1024 }
  ml.camera { position = { 0, 1.6, 3.5 }, target = { 0, 0, 1.2 }, fov = 25 }
  ml.plane { size = 20, material = { base_color = 0.5, metallic = 1, roughness = 0.25 } }
  ml.sphere { position = { 0, 0.5, -0.5 }, radius = 0.5, material = "glass" }
  ml.point_light { position = { 0, 1.3, -4 }, intensity = 30, radius = 0.15 }
  spec.near(mean().x / mean { renderer = "path" }.x, 1, 0.3)
end)

-- A light moves its caustic evenly, so the middle one of three frames is the mean of the others.
spec.test("a caustic does not shimmer as its lamp moves", function()
  ml.settings { indirect = true, size = { 160, 100 }, samples = 4 }
  ml.camera { position = { 0, 1.6, 3.5 }, target = { 0, 0, 0.8 }, fov = 14 }
  ml.plane { size = 20, material = { base_color = 0.3, roughness = 0.35 } }
  ml.sphere { position = { 0, 0.5, -0.5 }, radius = 0.5, material = "glass" }
  local lamp, frames = ml.point_light { intensity = 30, radius = 0.15 }, {}
  for i = 1, 3 do
    lamp.position = { 0.01 * i, 2, -4 }
    frames[i] = ml.render {}
  end
  spec.within((frames[1] + frames[3] - frames[2] * 2):abs():mean() / frames[2]:mean(), 0, 0.02)
end)

spec.test("satin metal keeps its shape in a mirror", function()
  face_mirror()
  ml.settings { size = 96, paths = 32 }
  ml.plane { size = 3, position = { 0, -1, 2 }, material = spec.matte(0.8) }
  ml.directional_light { to_light = { 0, 1, 0 }, intensity = 3 }
  for i = 0, 15 do
    local place = { i % 4 * 0.25 - 0.375, i // 4 * 0.25 - 0.375, 1.3 }
    ml.sphere { position = place, radius = 0.1, material = { base_color = 0.9, metallic = 1, roughness = 0.3 } }
  end
  local image, truth, distance, light = ml.render {}, ml.render { renderer = "path" }, 0, 0
  for y = 10, 85 do
    distance = distance + math.abs(mean_of_row(image, y, 10, 85) - mean_of_row(truth, y, 10, 85))
    light = light + mean_of_row(truth, y, 10, 85)
  end
  spec.within(distance / light, 0, 0.28)
end)

-- Few samples are spent on light that is faint beside the rest. The two lamps have channels of their own.
for _, case in ipairs { { "a mirror throws", { base_color = 1, metallic = 1, roughness = 0 } }, { "a hot spot gives", spec.matte() } } do
  spec.test(("the light that %s is the same beside a far brighter one"):format(case[1]), function()
    ml.settings { indirect = true, size = 100 }
    ml.camera { position = { 0, 1, 1.9 }, target = { 0, 0, 0 }, fov = 30 }
    ml.box { position = { 0, 1.5, 0 }, size = { 4, 3, 4 }, material = spec.matte(0.6) }
    ml.plane { position = { 1.5, 1, -1 }, size = 0.6, material = case[2] }
    ml.spot_light { position = { 1.5, 1.3, -1 }, inner = 35, outer = 40, color = { 1, 0, 0 }, intensity = 1 }
    local alone = mean().x
    ml.point_light { position = { -0.5, 1.5, 0 }, color = { 0, 0, 1 }, intensity = 1 }
    spec.near(mean().x / alone, 1, 0.1)
  end)
end

spec.run()
