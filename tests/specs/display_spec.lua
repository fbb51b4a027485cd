-- Cameras, views, samples, and the way to the screen.
local spec = require "spec"
local test, near, centre = spec.test, spec.near, spec.centre

local glowing = spec.glowing
local function stage(name) for _, s in ipairs(ml.probe(4, 4).stages) do if s.name == name then return s.value end end end

test("encoding happens once, last", function()
  local wall = spec.wall(glowing { 0.5, 0.18, 0.001 })
  near(spec.codes(ml.render {}), { 188, 118, 3 }, 1e-9)
  near(spec.codes(ml.render { encoding = 2 }), { 180, 108, 8 }, 1e-9)
  wall.material.emission = { 0.1, 0.2, 7 }
  near(spec.codes(ml.render { encoding = "none", exposure = 1 }), { 51, 102, 255 }, 1e-9)
  near(centre { exposure = 1, tonemap = "aces" }, { 0.1, 0.2, 7 })
end)

test("the tone mappers", function()
  local wall = spec.wall()
  local cases = {
    { "neutral", 0.04, 0.01 }, { "neutral", 0.5, 0.46 }, { "neutral", 1, 0.869091 },
    { "neutral", { 4, 1, 0.25 }, { 0.983256, 0.468299, 0.339560 } }, { "reinhard", { 1, 3, 0 }, { 0.5, 0.75, 0 } },
    { "aces", 1, (1.0245786 - 0.000090537) / (0.983729 + 0.432951 + 0.238081) }, { "agx", 0.18, 0.4967 ^ 2.2 },
  }
  for _, case in ipairs(cases) do
    wall.material, ml.settings().tonemap = glowing(case[2]), case[1]
    near(stage "tonemapped", case[3], case[1] == "agx" and 0.01 or 2e-4)
  end
end)

test("dither keeps the mean, and stays within a code", function()
  spec.wall(glowing(100.3 / 255))
  local image, sum = ml.image(ml.render { size = 32, encoding = "none", dither = true }:save "dither.png"), 0
  for i = 0, 1023 do
    local code = 255 * (1.055 * image:pixel(i % 32, i // 32) ^ (1 / 2.4) - 0.055)
    assert(math.abs(code - 100.5) < 0.51)
    sum = sum + code
  end
  near(sum / 1024, 100.3, 2e-4)
end)

test("samples find an edge's share of a pixel, however bright it is", function()
  ml.camera { ortho_height = 9 }
  ml.box { size = { 10, 20, 1 }, position = { -5.25, 0, 0 }, material = glowing(1000) }
  near(centre { view = "coverage" }, 0)
  for _, samples in ipairs { 4, 16, 64 } do
    near(centre { view = "coverage", samples = samples }, 0.25)
    near(centre { samples = samples }, 250)
    near(centre { view = "mask", samples = samples }, 0)
    near(spec.codes(ml.render { samples = samples }), 137, 1e-9)
  end
end)

test("data views", function()
  ml.group()
  ml.box { size = 2, position = { 0, 0, -1 }, rotation = { 0, 0, 90 }, material = { base_color = 0.3, roughness = 0.7 } }
  ml.point_light { position = { 0, 0, 1 }, range = 2 }
  ml.point_light { position = { 0, 0, 3 }, range = 2 }
  ml.camera { position = { 3, 0, 4 }, target = { 0, 0, 0 } }
  ml.settings { background = 1, exposure = 3 }
  local expected = { albedo = 0.3, normal = { 0, 0, 1 }, camera_normal = { -0.6, 0, 0.8 }, uv = { 0.5, 0.5, 0 },
    depth = 5, mask = 1, light_count = 1 }
  for view, value in pairs(expected) do
    local image = ml.render { view = view }
    near(spec.rgb(image), value)
    near(spec.rgb(image, 0, 0), 0)
  end
  -- A GPU may snap corners to a sixteenth of a pixel, which is half a metre wide here.
  assert(centre { view = "position" }:length() < 0.03)
end)

test("a camera may look straight down, and carries its children", function()
  ml.plane { material = { shading = "lambert", diffuse = 1 } }
  ml.spot_light { parent = ml.camera { position = { 0, 2, 0 } } }
  near(centre(), 1 / 4)
  assert(spec.rgb(ml.render { view = "position" }, 4, 0).z < 0)
end)

test("near and far cut, and are otherwise fitted to anything", function()
  ml.sphere { radius = 1e-4, position = { 0, 0, 2.999 } }
  spec.wall().scale = 1e3
  near(centre { view = "depth" } * 1000, 0.9, 0.01)
  ml.camera { near = 1 }
  near(centre { view = "depth" }, 3)
  ml.camera { far = 2 }
  near(centre { view = "mask" }, 0)
end)

test("a million metres away looks the same", function()
  local group = ml.group()
  ml.sphere { parent = group, radius = 0.01, material = "gold" }
  ml.plane { parent = group, size = 0.1, position = { 0, -0.01, 0 } }
  ml.point_light { parent = group, position = { 0.03, 0.05, 0.04 }, intensity = 0.01, shadows = true }
  ml.camera { position = { 0, 0.02, 0.04 } }
  local here = ml.render { size = 48 }
  group.position = ml.vec3(1e6)
  ml.camera { position = group.position + { 0, 0.02, 0.04 }, target = group.position }
  assert(here:max() > 0.3 and here:diff(ml.render { size = 48 }) < 1e-4)
end)

test("a picture wider than a tile has no seam", function()
  ml.camera { ortho_height = 1 }
  ml.plane { size = 5000, rotation = { 90, 0, 0 } }
  local image = ml.render { size = { 4200, 3 }, view = "position" }
  for _, x in ipairs { 0, 1023, 1024, 2047, 2048, 4199 } do
    near(spec.rgb(image, x, 1), { (x + 0.5 - 2100) / 3, 0, 0 }, 1e-4)
  end
end)

test("compare shows other settings right of the wipe", function()
  spec.wall { shading = "lambert", diffuse = 0.5 }
  local image = ml.render { size = 10, ambient = 1, compare = { ambient = 0.5 }, wipe = 0.3 }
  near(spec.rgb(image, 2, 0), 0.5)
  near(spec.rgb(image, 3, 0), 0.25)
end)

test("captions and markers reach the screen but not the data", function()
  ml.sphere { label = "ball", radius = 0.3 }
  ml.point_light { position = { 0, 0.8, 0 }, color = "red" }
  local image = ml.render { size = 101, markers = true }
  local x, y = ml.camera():project { 0, 0.8, 0 }
  near(spec.codes(image, x * 101 / 9, y * 101 / 9), { 255, 0, 0 }, 1e-9)
  assert(select(2, ml.image(image:save "labelled.png"):max()) > 0.5 and select(2, image:max()) == 0)
end)

test("images survive their formats", function()
  spec.wall(glowing { 0.25, 1e6, 3 })
  local image = ml.render {}
  assert(ml.image(image:save "a.exr"):diff(image) == 0 and ml.image(image:save "a.npy"):diff(image) == 0)
  near(spec.rgb(ml.image(image:save "a.hdr")), { 0, 1e6, 0 }, 0.01)
  near(spec.codes(ml.image(image:save "a.jpg")), { 137, 255, 255 }, 0.01)
end)

test("a sheet shows each image with its own exposure", function()
  spec.wall(glowing(0.25))
  local sheet = ml.sheet { images = { ml.render { size = 200 }, ml.render { size = 200, exposure = 1 } }, labels = { "a", "b" } }
  near(spec.rgb(sheet, sheet.width // 4, 100), 0.25, 0.01)
  near(spec.rgb(sheet, 3 * sheet.width // 4, 100), 0.5, 0.01)
end)

spec.run()
