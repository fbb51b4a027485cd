-- The path tracer, against closed forms.
local spec = require "spec"
local test, near = spec.test, spec.near

local function traced(options)
  options = options or {}
  options.renderer, options.size, options.paths = "path", options.size or 4, options.paths or 256
  return ml.vec3(ml.render(options):mean())
end

local matte, glowing = spec.matte, spec.glowing
local function glass(fields) return ml.material({ base_color = 1, roughness = 0, transmission = 1 }, fields) end

-- The middle of a floor, seen from just above.
local function floor(material)
  ml.camera { position = { 0, 0.1, 0 }, target = { 0, 0, 0 }, ortho_height = 0.002 }
  return ml.plane { size = 99, material = material or matte(1) }
end

test("bounces in a glowing ball are a geometric series", function()
  ml.sphere { radius = 9, material = { shading = "lambert", diffuse = 0.5, emission = 1 } }
  for bounces, expected in pairs { [0] = 1.5, [1] = 1.75, [3] = 1.9375, [40] = 2 } do
    near(traced { bounces = bounces }, expected, 0.005)
  end
end)

test("so are those of a lamp's light", function()
  ml.sphere { radius = 4, segments = 128, material = matte { 0.2, 0.5, 0.8 } }
  ml.point_light { intensity = 16 * math.pi }
  near(traced { bounces = 64, size = 8 }, { 0.25, 1, 4 }, 0.015)
end)

test("white things vanish in white light, up to their rims", function()
  ml.environment { intensity = 1 }
  local ball = ml.sphere { radius = 1.1, segments = 12 }
  for _, fields in ipairs {
    { shading = "lambert" }, { metallic = 1, roughness = 0 }, { roughness = 0 }, { normal_map = "bricks_normal", normal_strength = 3 },
    { metallic = 1, roughness = 0.2, normal_map = "bricks_normal" }, { clearcoat = 1, sheen = 1 }, { transmission = 1, roughness = 0.5 },
    { transmission = 0.5, roughness = 0 }, { transmission = 1, thin = true, roughness = 0 }, { transmission = 1, dispersion = 3 },
    { translucency = 0.5 }, { subsurface = 0.4 }, { opacity = 0.5 },
  } do
    fields.base_color = 1
    ball.material = fields
    local covered = traced { view = "coverage", size = 8, paths = 128 }
    near(traced { bounces = 256, size = 8, paths = 128 }, covered, 0.012)
  end
end)

-- Unlike the environment, a glowing wall changes its brightness if a path is mistaken about the glass that it is in.
test("white things vanish in a glowing room too, whether they touch, overlap or nest", function()
  ml.box { size = 9, material = glowing(1) }
  ml.camera { fov = 25 }
  local stuffs = {
    { transmission = 1, roughness = 0 }, { transmission = 0.5, ior = 1.2, subsurface = 0.5 }, { transmission = 1, thin = true },
    { subsurface = 0.5 }, { transmission = 1, ior = 1.8, opacity = 0.5 },
  }
  local first, second = ml.box {}, ml.box { size = 0.8 }
  for i, outer in ipairs(stuffs) do
    for j, inner in ipairs(stuffs) do
      first.material, second.material = ml.material(outer, { base_color = 1 }), ml.material(inner, { base_color = 1 })
      for _, z in ipairs { 0, 0.5, 0.9 } do
        second.position = { 0, 0, z }
        local light = traced { bounces = 256, paths = 64 }.x
        assert(math.abs(light - 1) < 0.03, ("%g with %d and %d at %g"):format(light, i, j, z))
      end
    end
  end
end)

test("a disc, a ball and a glowing ball give their closed forms", function()
  local ground = floor()
  local disc = ml.area_light { shape = "disc", size = 2, position = { 0, 1, 0 } }
  near(traced(), 0.5, 0.005)
  disc.direction = { 0, 1, 0 }
  near(traced(), 0)
  local bulb = ml.point_light { position = { 0, 2, 0 }, radius = 0.5, intensity = 4 }
  near(traced(), 1 / math.pi, 0.005)
  ground.material = { base_color = 1, metallic = 1, roughness = 0 }
  near(traced(), 4 / (math.pi * 0.25), 0.005)
  bulb.visible, ground.material = false, matte(1)
  ml.sphere { position = { 0, 2, 0 }, radius = 0.5, material = glowing(16) }
  near(traced(), 1, 0.01)
end)

test("a disc of two sizes is an ellipse", function()
  local ground = floor()
  ml.area_light { shape = "disc", size = { 4, 1 }, position = { 0, 1, 0 } }
  near(traced(), 1 / math.sqrt((1 + 2 ^ 2) * (1 + 0.5 ^ 2)), 0.005)
  ground.material = { base_color = 1, metallic = 1, roughness = 0 }
  ml.camera { position = { 0.18, 0.1, 0 } }
  near(traced(), 1, 0.02)
  ml.camera { position = { 0, 0.1, 0.07 } }
  near(traced(), 0, 0.1)
end)

test("a mask a tenth of a millimetre before a glowing screen hides it", function()
  floor()
  ml.plane { size = 1, position = { 0, 3, 0 }, material = glowing(100) }
  ml.plane { size = 2, position = { 0, 2.9999, 0 }, material = matte(0) }
  near(traced(), 0)
end)

test("a sun's disc keeps its illuminance at any softness", function()
  floor()
  local sun = ml.directional_light {}
  for _, softness in ipairs { 0, 1, 10, 45 } do
    sun.softness = softness
    near(traced(), 1, 0.005)
  end
end)

test("hundreds of lamps add up", function()
  floor()
  local expected = 0
  for i = 1, 300 do
    local place = ml.vec3(math.sin(i) * i / 50, 1 + i % 3, math.cos(i) * i / 50)
    ml.point_light { position = place, intensity = 1 + i % 5, radius = i % 2 * 0.3 }
    expected = expected + (1 + i % 5) * place.y / place:length() ^ 3 / math.pi
  end
  near(traced { paths = 1024 }, expected, 0.01)
end)

test("a panorama's bright spot is sampled without bias", function()
  floor()
  local map = ml.texture { size = { 64, 32 }, pixel = function(u, v) return (v > 0.75 and v < 25 / 32 and u < 1 / 64) and 1000 or 1 end }
  ml.environment { intensity = 1, map = map, rotation = 70 }
  local solid_angle_times_cosine = math.pi / 64 * (math.sin(math.pi / 4) ^ 2 - math.sin(7 * math.pi / 32) ^ 2)
  near(traced(), 1 + 999 * solid_angle_times_cosine / math.pi, 0.01)
end)

-- The mean of a picture, and its pixels' standard deviation as a share of that.
local function mean_and_noise(options)
  options.renderer, options.size = "path", 32
  local image = ml.render(options)
  local mean = image:mean()
  return mean, math.sqrt(math.max((image * image):mean() / mean ^ 2 - 1, 0))
end

-- A path would meet the lamp's image by a chance of 1 in 226, so 256 of them alone would leave a noise of 94%.
test("a lamp's image in a mirror is aimed at, without bias", function()
  floor()
  ml.camera { ortho_height = 0.1 }
  ml.plane { size = 0.4, position = { 0, 1, 0 }, material = { base_color = 1, metallic = 1, roughness = 0 } }
  ml.area_light { shape = "disc", size = 0.2, position = { 0, 0.5, 0 }, direction = { 0, 1, 0 }, intensity = math.pi }
  local mean, noise = mean_and_noise { paths = 256, bounces = 1 }
  near(mean, 1 / (1.5 ^ 2 + 0.1 ^ 2), 0.02)
  spec.within(noise, 0, 0.94 / 2)
end)

-- The spot of light is a disc of radius 0.3 and luminance 1 / pi, a metre above the floor.
test("a spot of bounced light is found by guided paths, without bias", function()
  floor().casts_shadow = false
  ml.cylinder { radius = 0.3, height = 1e-3, segments = 128, position = { 0, 1, 0 }, material = matte(1) }
  ml.point_light { position = { 0, -99, 0 }, intensity = 100 ^ 2 }
  near(mean_and_noise { paths = 128, bounces = 1 }, 0.3 ^ 2 / (1 + 0.3 ^ 2) / math.pi, 0.01)
end)

test("every object blocks, but for a lamp's parent and those that cast no shadow", function()
  floor()
  local lid = ml.plane { size = 9, position = { 0, 0.5, 0 }, material = matte(0) }
  local disc = ml.area_light { shape = "disc", size = 2, position = { 0, 1, 0 } }
  near(traced(), 0)
  lid.casts_shadow = false
  near(traced(), 0.5, 0.005)
  lid.casts_shadow, lid.material.opacity = true, 0.25
  near(traced(), 0.375, 0.01)
  near(traced { view = "shadow" }, 0.75, 0.005)
  lid.material.opacity, disc.parent, disc.position = 1, lid, { 0, 0.5, 0 }
  near(traced(), 0.5, 0.005)
end)

test("a shadow ray through an edge is dimmed once", function()
  floor()
  ml.directional_light {}
  ml.box { size = 0.5, position = { 0, 1, 0 }, material = { opacity = 0.5 } }
  near(traced { view = "shadow", paths = 1 }, 0.25)
end)

test("a veil dims light once, whatever lies behind it", function()
  floor()
  ml.plane { size = 1e4, position = { 0, 0.3, 0 }, material = { shading = "lambert", diffuse = 0, opacity = 0.5 } }
  local backdrop = ml.plane { size = 1e4, position = { 0, 0.5, 0 }, rotation = { 180, 0, 0 }, material = matte(0), casts_shadow = false }
  backdrop.material.double_sided = false
  ml.area_light { shape = "disc", size = 2, position = { 0, 1, 0 } }
  near(traced { paths = 1024 }, 0.5 * 0.5, 0.01)
  ml.environment { intensity = 1 }
  near(traced { paths = 1024 }, 0.5 * (0.5 + 1), 0.01)
end)

test("the environment shines in through a backdrop, but not through other things that cast no shadow", function()
  floor()
  local lid = ml.plane { size = 1e4, position = { 0, 0.5, 0 }, rotation = { 180, 0, 0 }, material = matte(0), casts_shadow = false }
  ml.environment { intensity = 1, map = ml.texture { size = { 8, 4 }, pixel = function() return 0.5 end } }
  near(traced(), 0)
  lid.material.double_sided = false
  near(traced(), 0.5, 0.01)
end)

test("glass and a mirror show a backdrop alone, without the environment behind it", function()
  ml.environment { intensity = 1, map = ml.texture { size = { 8, 4 }, pixel = function() return 0.5 end } }
  local black = ml.material { shading = "unlit", base_color = 0, double_sided = false }
  ml.plane { size = 1e4, position = { 0, -2, 0 }, material = black, casts_shadow = false }
  ml.plane { size = 1e4, position = { 0, 0, -2 }, rotation = { 90, 0, 0 }, material = black, casts_shadow = false }
  ml.camera { position = { 0, 0, 5 }, target = { 0, 0, 0 }, fov = 2 }
  local ball = ml.sphere {}
  for _, roughness in ipairs { 0, 0.3 } do
    ball.material = glass { ior = 1.01, roughness = roughness }
    assert(ml.render { renderer = "path", paths = 16 }:mean() < 0.005)
  end
  ball:remove()
  ml.plane { rotation = { 120, 0, 0 }, material = { base_color = 1, metallic = 1, roughness = 0 } }
  assert(ml.render { renderer = "path", paths = 16 }:mean() < 0.005)
end)

test("a gobo is upright as the lamp sees it", function()
  spec.wall(matte(1))
  local slide = ml.texture { size = 16, pixel = function(u, v) return u > 0.5 and 1 or 0, v > 0.5 and 1 or 0, 1 end }
  ml.spot_light { position = { 0, 0, 3 }, direction = { 0, 0, -1 }, inner = 40, outer = 40, gobo = slide }
  local image = ml.render { renderer = "path", paths = 4 }
  local upper_left, lower_right = spec.rgb(image, 1, 1), spec.rgb(image, 7, 7)
  near(upper_left / upper_left.z, { 0, 1, 1 })
  near(lower_right / lower_right.z, { 1, 0, 1 })
end)

-- What passes a stack of interfaces that absorb nothing, with all its echoes, by Stokes' rule.
local function through(...)
  local indices, sum = { ... }, 0
  for i = 2, #indices do
    local reflected = ((indices[i] - indices[i - 1]) / (indices[i] + indices[i - 1])) ^ 2
    sum = sum + reflected / (1 - reflected)
  end
  return 1 / (1 + sum)
end

test("a slab absorbs by its depth", function()
  ml.camera { ortho_height = 0.1 }
  spec.wall(glowing(1)).position = { 0, 0, -2 }
  ml.box { size = { 4, 4, 0.5 }, material = glass { attenuation_color = { 1, 0.5, 0.1 }, attenuation_distance = 0.25 } }
  local left = ml.vec3(1, 0.25, 0.01)
  near(traced(), left * 0.96 ^ 2 / (ml.vec3(1) - left * left * 0.04 ^ 2), 0.005)
end)

test("a camera under water sees its colour", function()
  ml.camera { ortho_height = 0.1 }
  spec.wall(glowing(1))
  ml.box { size = 20, material = glass { attenuation_color = { 1, 0.5, 0.1 }, attenuation_distance = 3 } }
  near(traced(), { 1, 0.5, 0.1 }, 0.005)
end)

-- A mesh of one's own, about the origin.
local function tetrahedron(size, material)
  local corners = { { 1, 1, 1 }, { 1, -1, -1 }, { -1, 1, -1 }, { -1, -1, 1 } }
  local indices = { 1, 2, 3, 1, 3, 4, 1, 4, 2, 2, 4, 3 }
  return ml.mesh { positions = corners, normals = corners, indices = indices, scale = size, material = material }
end

test("to a camera within glass, light from the air is brighter by the square of the index", function()
  tetrahedron(20, glass { ior = 1.1 })
  ml.environment { intensity = 1 }
  spec.wall(matte(1))
  near(traced { bounces = 256 }, 1.1 ^ 2, 0.01)
end)

test("opacity fades a solid as a whole", function()
  ml.camera { ortho_height = 0.1 }
  spec.wall(glowing(1)).position = { 0, 0, -9 }
  local slab = ml.box { size = { 4, 4, 0.1 } }
  slab.material = glass { ior = 1, attenuation_color = { 1, 0.5, 0 }, attenuation_distance = 0.1, opacity = 0.4 }
  near(traced(), { 1, 0.8, 0.6 }, 0.01)
  spec.clear()
  ml.environment { intensity = 1 }
  ml.box { material = { base_color = 1, subsurface = 0.3, opacity = 0.4 } }
  near(traced(), 0.4, 0.01)
end)

test("a thin pane that lies on a wall opens no hole in it", function()
  spec.wall(glowing(1)).position = { 0, 0, -2 }
  spec.wall(glass { thin = true })
  spec.wall(matte(1)).rotation = { 90, 0, 30 }
  near(traced { bounces = 0 }, 0)
end)

test("water fills a tank of thin panes", function()
  ml.camera { ortho_height = 0.1 }
  spec.wall(glowing(1)).position = { 0, 0, -2 }
  ml.box { material = glass { thin = true, ior = 1 } }
  ml.box { material = glass { ior = 1, attenuation_color = { 1, 0.5, 0.1 }, attenuation_distance = 1 } }
  near(traced(), { 1, 0.5, 0.1 }, 0.005)
end)

test("glass that casts no shadow passes a lamp's light once", function()
  floor(matte(0.01))
  ml.area_light { shape = "disc", size = 2, position = { 0, 1, 0 }, intensity = 100 * math.pi }
  local pane = ml.box { size = { 9, 0.01, 9 }, position = { 0, 0.5, 0 }, casts_shadow = false }
  for _, fields in ipairs { {}, { thin = true }, { thin = true, roughness = 0.5 } } do
    pane.material = glass(fields)
    near(traced { paths = 1024 }, 0.5, 0.01)
  end
end)

test("it does so beside a clear sheet, on either side", function()
  floor(matte(0.01))
  ml.area_light { shape = "disc", size = 2, position = { 0, 1, 0 }, intensity = 100 * math.pi }
  local pane = ml.box { size = { 9, 0.01, 9 }, position = { 0, 0.5, 0 }, casts_shadow = false }
  local sheet = ml.plane { material = glass { base_color = 0.5, thin = true, specular_weight = 0 } }
  for _, fields in ipairs { {}, { thin = true }, { thin = true, roughness = 0.5 } } do
    for height, opacity in pairs { [0.3] = 1, [0.4] = 0.5, [0.7] = 1, [0.8] = 0.5 } do
      pane.material, sheet.position, sheet.material.opacity = glass(fields), { 0, height, 0 }, opacity
      near(traced { paths = 1024 }, 0.5 * (1 - opacity / 2), 0.01)
    end
  end
end)

-- A camera that looks through glass at a panel sees its luminance: the intensity over the area.
test("a lamp is seen once through glass, whether that casts a shadow or not", function()
  ml.camera { ortho_height = 0.1 }
  ml.area_light { size = 10, position = { 0, 0, -1 }, direction = { 0, 0, 1 }, intensity = 100 }
  local slab = ml.box { size = { 4, 4, 0.2 }, material = glass { specular_weight = 0 } }
  local sheet = ml.plane { position = { 0, 0, -0.5 }, rotation = { 90, 0, 0 } }
  sheet.material = glass { base_color = 0.5, thin = true, specular_weight = 0 }
  for _, casts in ipairs { true, false } do
    slab.casts_shadow, sheet.casts_shadow = casts, casts
    near(traced(), 0.5, 0.01)
  end
end)

test("a lamp behind two volumes of one index is dimmed by both", function()
  ml.camera { ortho_height = 0.1 }
  ml.area_light { size = 10, position = { 0, 0, -1.5 }, direction = { 0, 0, 1 }, intensity = 100 }
  for z = -1, 0 do
    local material = glass { specular_weight = 0, attenuation_color = 0.5, attenuation_distance = 1 }
    ml.box { size = { 20, 20, 1 - z }, position = { 0, 0, 1.5 * z }, material = material }
  end
  near(traced(), 0.25 / 1.5 ^ 2, 0.01)
end)

-- Of light that crosses a slab in all directions by Lambert's law, 2 E3(depth) is left. That is 0.4432 for an optical
-- depth of 0.5 and 0.2194 for 1 (Abramowitz and Stegun, table 5.4).
test("a translucent body absorbs by its depth, unless it is thin", function()
  ml.camera { ortho_height = 0.1 }
  ml.directional_light { direction = { 0, 0, 1 } }
  local slab = ml.box { size = { 99, 99, 0.5 }, material = { translucency = 1, specular_weight = 0, attenuation_distance = 0.5 } }
  slab.material.attenuation_color = { 1, math.exp(-0.5), math.exp(-1) }
  near(traced(), { 1, 0.4432, 0.2194 }, 0.01)
  slab.material.thin = true
  near(traced(), 1, 0.01)
end)

test("volumes that touch, overlap or nest have no air between them", function()
  ml.camera { ortho_height = 0.1 }
  spec.wall(glowing(1)).position = { 0, 0, -2 }
  ml.box { size = { 4, 4, 0.6 }, position = { 0, 0, 0.3 }, material = glass { ior = 2 } }
  local second = ml.box { size = { 3, 3, 0.4 }, material = glass { ior = 1.6 } }
  for z, expected in pairs { [-0.2] = through(1, 2, 1.6, 1), [-0.1] = through(1, 2, 1.6, 1), [0.3] = through(1, 2, 1.6, 2, 1),
                             [-0.3] = through(1, 2, 1, 1.6, 1) } do
    second.position = { 0, 0, z }
    near(traced { paths = 1024 }, expected, 0.005)
  end
end)

test("no light leaks up through glass or wax that stands on a floor", function()
  ml.camera { position = { 0.3, 3, 0.2 }, fov = 10 }
  ml.plane { size = 50, material = matte(1) }
  ml.plane { size = 9, position = { 0, -1, 0 }, material = glowing(100) }
  local block = ml.box { position = { 0, 0.35, 0 }, size = 0.7, rotation = { 0, 20, 0 } }
  for _, material in ipairs { glass {}, { base_color = 1, subsurface = 0.3 } } do
    block.material = material
    near(traced(), 0)
  end
end)

test("a lamp without a size shines straight through glass, once", function()
  floor(matte(0.01))
  local pane = ml.box { size = { 9, 0.01, 9 }, position = { 0, 5, 0 }, material = glass { base_color = { 1, 0.5, 1 } } }
  ml.directional_light { intensity = 100 * math.pi }
  near(traced(), ml.vec3(1, 0.25, 1) * 0.96 ^ 2, 0.005)
  pane.material = glass { roughness = 0.5, thin = true, specular_weight = 0 }
  near(traced(), 1, 0.005)
end)

test("a clear sheet passes all light, however few the bounces", function()
  floor()
  ml.plane { size = 99, position = { 0, 0.5, 0 }, material = glass { base_color = 0.5, thin = true, specular_weight = 0 } }
  ml.area_light { shape = "disc", size = 2, position = { 0, 1, 0 } }
  ml.environment { intensity = 1 }
  near(traced { bounces = 0 }, 0.5 * (0.5 + 1), 0.005)
  near(traced { paths = 1024 }, 0.5 * (0.5 + 1), 0.01)
end)

test("a thick piece of stone keeps its colour", function()
  ml.camera { ortho_height = 0.2 }
  ml.environment { intensity = 1 }
  ml.box { size = 4, material = { base_color = { 0.2, 0.5, 0.8 }, specular_weight = 0, subsurface = { 0.03, 0.02, 0.01 } } }
  near(traced { size = 8 }, { 0.2, 0.5, 0.8 }, 0.03)
end)

test("it does so behind glass that touches or overlaps it, and from the back of a plane", function()
  ml.camera { ortho_height = 0.2 }
  ml.environment { intensity = 1 }
  local milk = { base_color = { 0.2, 0.5, 0.8 }, specular_weight = 0, subsurface = 0.02 }
  ml.box { size = 2, material = milk }
  local wall = ml.box { size = { 3, 3, 0.2 }, material = glass { ior = 1 } }
  for _, z in ipairs { 1.1, 1.099 } do
    wall.position = { 0, 0, z }
    near(traced(), milk.base_color, 0.03)
  end
  spec.clear()
  spec.wall(milk).rotation = { -90, 0, 0 }
  near(traced(), milk.base_color, 0.03)
end)

test("a glowing core shines out through wax", function()
  ml.camera { ortho_height = 0.1 }
  ml.environment { intensity = 1 }
  ml.sphere { material = { base_color = 1, subsurface = 0.2 } }
  ml.sphere { radius = 0.7, material = glowing(1) }
  near(traced(), 1, 0.01)
end)

test("so does all the light of a lamp within it", function()
  ml.camera { ortho_height = 0.1 }
  ml.sphere { material = { base_color = 1, specular_weight = 0, subsurface = { 0.5, 1, 4 } } }
  local lamp = ml.point_light {}
  for _, radius in ipairs { 0, 0.2 } do
    lamp.radius = radius
    near(traced { paths = 1024 }, 1, 0.03)
  end
end)

test("the shadow view shows shadows on wax", function()
  floor { subsurface = 0.01, specular_weight = 0 }
  ml.directional_light {}
  ml.plane { position = { 0, 0.5, 0 } }
  near(traced { view = "shadow", paths = 1 }, 0)
end)

test("a closed room lets in no light, near the origin or far from it", function()
  ml.environment { intensity = 1000 }
  for _, x in ipairs { 0, 1e7 } do
    local room = ml.box { size = 3, position = { x, 0, 0 }, rotation = { 10, 20, 30 }, material = matte(0.9) }
    ml.camera { position = { x, 0, 1 }, target = { x, 0, 0 } }
    near(traced(), 0)
    room:remove()
  end
end)

test("nor does a coarse, smooth thing on its floor", function()
  ml.environment { intensity = 1 }
  ml.box { size = 8, position = { 0, 3, 0 }, material = matte(0.9) }
  tetrahedron(1, matte(1))
  ml.camera { position = { 2, -0.5, 2 } }
  spec.within(traced().x, 0, 0.001)
end)

test("a coarse ball has no facets in its shading", function()
  ml.camera { position = { 0, 5, 0 }, ortho_height = 1 }
  ml.sphere { segments = 8, material = matte(1) }
  ml.directional_light { to_light = { 1, 0, 0.3 } }
  local shadowed = traced { paths = 16, size = 8, bounces = 0 }
  near(shadowed, ml.render { samples = 16, size = 8 }:mean(), 0.02)
end)

test("a huge floor does not shadow itself", function()
  ml.camera { position = { 0, 0.02, 0.05 }, fov = 10 }
  local ground = ml.plane { size = 1e8, material = matte(1) }
  ml.directional_light { to_light = { 3, 4, 0 } }
  near(traced { paths = 16 }, 0.8)
  ground.size, ground.rotation = 1e3, { 0, 0, math.deg(math.atan(-3, 4)) }
  near(traced { paths = 16 }, 1)
end)

test("instances are lit as placed triangles are", function()
  ml.directional_light { to_light = { 1, 1, 1 } }
  local ball = ml.sphere { scale = { -1, 0.5, 2 }, rotation = { 20, 30, 0 }, segments = 128, material = matte(1) }
  local placed = traced()
  ball.segments = 256
  near(traced(), placed, 0.005)
end)

test("views part the light, and irradiance ignores the material", function()
  spec.wall { base_color = { 1, 0, 0 }, roughness = 0.3, emission = 0.1 }
  ml.directional_light { direction = { 0, 0, -1 } }
  ml.environment { intensity = 0.5 }
  local function view(name) return traced { view = name, paths = 16 } end
  near(view "ambient" + view "diffuse" + view "specular" + view "emission", view "color", 1e-5)
  near(view "matte" + view "gloss" + view "emission", view "color", 1e-5)
  near(view "irradiance", 1.5 * math.pi)
end)

test("only the camera misses a hidden environment", function()
  ml.environment { intensity = 1, backdrop = false }
  near(traced(), 0)
  local wall = spec.wall { base_color = 1, metallic = 1, roughness = 0 }
  near(traced(), 1, 0.005)
  wall.material = glass { thin = true }
  near(traced(), 1, 0.005)
  ml.environment { backdrop = true }
end)

test("a huge floor that is scaled flat is whole in both renderers", function()
  local ground = floor()
  ground.scale = { 1e6, 0, 1e6 }
  ml.directional_light {}
  near(traced { paths = 4 }, 1)
  near(ml.vec3(ml.render {}:mean()), 1)
end)

test("scenes of extreme values give finite light", function()
  local function pick(choices) return choices[math.random(#choices)] end
  local extremes = {
    { "transmission", 1, 0.5 }, { "thin", true }, { "ior", 1, 1000 }, { "dispersion", 100 }, { "subsurface", 1e-30, 1e15, { 0, 0, 1 } },
    { "sheen", 1 }, { "clearcoat", 1 }, { "anisotropy", 1 }, { "iridescence", 1 }, { "translucency", 1 }, { "opacity", 0, 0.5 },
    { "emission", 1e15, 1e-30 }, { "attenuation_distance", 1e-30 }, { "attenuation_color", 0 }, { "normal_map", "bricks_normal" },
    { "normal_strength", 100 }, { "uv_scale", 1e15, 0 }, { "double_sided", false }, { "roughness", 0, 1 }, { "base_color", 0, 1 },
  }
  ml.environment { intensity = 1 }
  for seed = 1, 60 do
    math.randomseed(seed)
    spec.clear()
    local size = pick { 1, 1, 1e-9, 1e14 }
    local function place() return ml.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * (2 * size) end
    for _ = 1, 4 do
      local material = {}
      for _, choices in ipairs(extremes) do
        if math.random() < 0.3 then material[choices[1]] = choices[math.random(2, #choices)] end
      end
      local scale = ml.vec3(pick { 1, 0, -1, 1e-12 }, 1, 1) * size
      ml[pick { "box", "plane", "cone" }] { position = place(), scale = scale, material = material }
    end
    ml.point_light { position = place(), radius = pick { 0, size, 1e-20 } }
    ml.area_light { position = place(), size = pick { size, 1e-20, 1e15 } }
    ml.camera { position = place() * 3, target = place() }
    local light = traced { paths = 8 }
    assert(light.x >= 0 and light:length() < math.huge, "seed " .. seed)
  end
end)

test("a lamp's mistaken fields are explained", function()
  spec.fails("as size", ml.area_light, { radius = 1 })
  spec.fails("a radius", ml.point_light, { size = 1 })
  spec.fails("softness", ml.sun, { radius = 1 })
  spec.fails("ml.ies_light", ml.spot_light, { gobo = spec.write("lamp.ies", "TILT=NONE\n1 -1 1 2 1 1 2 0 0 0 1 1 5 0 90 0 1 1") })
end)

test("faults are refused by name", function()
  spec.wall {}
  spec.fails("constant_f0", traced, { fault = "constant_f0" })
end)

-- The patch is too small to get its own light back.
spec.test("frosted glass passes a sun's light once", function()
  ml.settings { renderer = "path", size = 1, paths = 4096, bounces = 16 }
  ml.camera { position = { 0, 0.5, 0 }, up = { 0, 0, -1 }, ortho_height = 0.01 }
  ml.plane { size = 0.1, material = spec.matte(1) }
  ml.box { position = { 0, 1, 0 }, size = { 100, 0.01, 100 }, material = { base_color = 1, transmission = 1, roughness = 0.5 } }
  ml.directional_light { to_light = { 1, 1, 0 }, intensity = math.pi * math.sqrt(2) }
  near(spec.centre { view = "ambient" } + 1, 1, 0.01)
  spec.within(spec.centre().x, 0.85, 0.95)
end)

spec.run()
