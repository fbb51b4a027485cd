-- Light is neither lost nor made, at any scale.
local spec = require "spec"
local test, near, within = spec.test, spec.near, spec.within

test("a white room keeps its light at the default bounces", function()
  ml.camera { position = { 0, 0, 0.1 } }
  ml.point_light { intensity = 100 }
  ml.sphere { segments = 128, material = spec.matte(0.93) }
  near(ml.render { renderer = "path", view = "irradiance", size = 6, paths = 128 }:mean(), 100 / 0.07, 0.03)
end)

test("no material gives out more of an even surround than arrives", function()
  ml.environment { intensity = 1 }
  local ball = ml.sphere { radius = 1.2 }
  local glare = ml.texture { size = 1, pixel = function() return 3, 3, 3 end }
  for _, material in ipairs {
    "pearl", { diffuse = 0.9, specular = 1, shininess = 2 }, { shading = "phong", diffuse = 1, specular = 1, shininess = 1 },
    { shading = "cook_torrance", base_color = 1, roughness = 0.1 }, { base_color_map = glare },
  } do
    ball.material = material
    local image = ml.render { renderer = "path", paths = 1024 }
    within(image:max(), 0.9, 1.04)
    within(spec.rgb(image).x, 0.95, 1.02)
  end
end)

test("a white part metal vanishes in white light", function()
  ml.environment { intensity = 1 }
  local ball = ml.sphere { radius = 2 }
  for _, renderer in ipairs { "raster", "path" } do
    for _, fields in ipairs { { metallic = 0.5, roughness = 1 }, { metallic = 0.2, roughness = 0.5 }, { metallic = 0.7, clearcoat = 1 } } do
      ball.material = ml.material(fields, { base_color = 1 })
      near(ml.render { renderer = renderer, paths = 256 }:mean(), 1, 0.01)
    end
  end
end)

test("the inverse square holds at a micrometre", function()
  ml.camera { position = { 0, 0, 1e-6 }, ortho_height = 1e-9 }
  ml.plane { size = 1e-5, rotation = { 90, 0, 0 }, material = spec.matte() }
  local lamp = ml.point_light { position = { 0, 0, 3e-6 }, intensity = math.pi * 9e-12 }
  for _, radius in ipairs { 0, 1e-6 } do
    lamp.radius = radius
    near(spec.centre(), 1, 0.01)
    near(spec.centre { renderer = "path" }, 1, 0.01)
  end
end)

-- A disc of radius r has a mean squared distance of r²/2 from its centre, and blurs add their squares.
test("a lens spreads a ball by its circle of confusion, and keeps its light", function()
  ml.camera { position = { 0, 0, 2 }, fov = 2 * math.deg(math.atan(0.25)), aperture = 0.4 }
  ml.sphere { radius = 0.15, position = { 0, 0, -2 }, material = spec.glowing(1) }
  for _, samples in ipairs { 1, 4, 64 } do
    local image, sum, squares = ml.render { size = 64, samples = samples }, 0, 0
    for i = 0, 64 * 64 - 1 do
      local light = image:pixel(i % 64, i // 64)
      sum, squares = sum + light, squares + light * ((i % 64 - 31.5) ^ 2 + (i // 64 - 31.5) ^ 2)
    end
    near(sum, math.pi * 4.8 ^ 2, 0.15)
    near(squares / sum, (4.8 ^ 2 + 6.4 ^ 2) / 2, 0.15)
  end
end)

test("a tilted IES lamp turns by the shortest arc", function()
  local washer = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 3 1 2 0 0 0\n1 1 5\n0 45 90\n0 90 180\n100 100 0\n100 20 0\n100 0 0\n"
  ml.camera { position = { 0, 0.5, 0 }, up = { 0, 0, -1 }, ortho_height = 3 }
  ml.plane { size = 9 }
  local lamp = ml.ies_light { file = spec.write("washer.ies", washer), position = { 0, 1, 0 } }
  for _, tilt in ipairs { { 0.005, 0 }, { -0.005, 0 }, { 0, 0.005 }, { 0, -0.005 } } do
    lamp.direction = { tilt[1], -1, tilt[2] }
    local lux = ml.render { size = 3, view = "irradiance" }
    near(lux:pixel(2, 1) * 2 ^ 1.5, 100, 0.03)
    near(lux:pixel(1, 0) * 2 ^ 1.5, 20, 0.1)
  end
end)

-- Seen head-on, GGX at an alpha of 1 reflects 1 - ln 2 in one scattering. Its Vis is cook_torrance's too, there.
spec.test("cook_torrance does not give back what its rough facets lose, in either renderer", function()
  ml.settings { size = 8, paths = 256, denoise = false }
  ml.camera { position = { 0, 0, 5 }, fov = 2 }
  ml.environment { intensity = 1 }
  spec.wall { shading = "cook_torrance", base_color = 1, metallic = 1, roughness = 1 }
  for _, renderer in ipairs { "raster", "path" } do
    ml.settings { renderer = renderer }
    spec.near(ml.render {}:mean(), 1 - math.log(2), 0.02)
  end
end)

spec.run()
