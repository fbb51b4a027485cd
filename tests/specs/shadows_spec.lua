-- Shadows of lamps and of the environment, shadow maps, and ambient occlusion, in the rasteriser.
local spec = require "spec"
local test, near, within = spec.test, spec.near, spec.within
local pi = math.pi

local function solid(kind, fields)
  fields.material = fields.material or spec.matte()
  return ml[kind](fields)
end

local function look(position, target, size)
  ml.camera { position = position, target = target }
  ml.settings { size = size or 64 }
end

-- The mean of the shadow term, or another number, along a line of the world.
local function along(image, from, to)
  local sum = 0
  for i = 0, 15 do sum = sum + spec.at(image, ml.vec3(from):lerp(to, i / 15)).x end
  return sum / 16
end

local function shadow(samples) return ml.render { view = "shadow", samples = samples } end

local function least(image) return -(-image):max() end

test("the shadow view weighs each light by what it would add", function()
  spec.wall(spec.matte())
  solid("box", { position = { 2, 0, 2 } })
  ml.directional_light { to_light = { 1, 0, 1 }, intensity = 3, shadows = true }
  local other = ml.directional_light { to_light = { -1, 0, 1 }, intensity = 1, shadows = true }
  near(spec.rgb(shadow()), 0.25)
  other.intensity = 0
  near(spec.rgb(shadow()), 0)
  other.intensity, other.to_light = 1, { 0, 0, -1 }
  near(spec.rgb(shadow()), 0)
end)

test("a floor of any size is lit, and holds a sharp shadow", function()
  local floor = solid("plane", {})
  solid("box", { position = { 0, 0.5, 0 } })
  ml.directional_light { direction = { 1, -1, 0 }, shadows = true }
  look({ 1.2, 5, 0.5 }, { 0.8, 0, 0 })
  for _, size in ipairs { 1e4, 1e6, 1e8 } do
    floor.size = size
    local image = ml.render {}
    near(along(image, { 0.65, 0, 0 }, { 1.35, 0, 0 }), 0)
    near(along(image, { 1.65, 0, 0 }, { 2.4, 0, 0 }), math.sqrt(0.5))
  end
end)

-- Each covers a quarter of the pixels that it crosses. They lie between the middles of those.
test("shadows that are thinner than a pixel are all there", function()
  spec.wall(spec.matte())
  ml.camera { ortho_height = 2 }
  ml.settings { size = 64 }
  for i = -3, 4 do solid("box", { position = { 0, (4 * i + 0.2) / 32 + 2, 2 }, size = { 8, 1 / 128, 1e-4 } }) end
  ml.directional_light { to_light = { 0, 1, 1 }, intensity = pi * math.sqrt(2), shadows = true }
  near(1 - ml.render { samples = 4 }:mean(), 8 / 4 / 64, 0.1)
end)

test("a distant moon leaves nearby shadows alone", function()
  solid("plane", { size = 20 })
  solid("box", { position = { 0, 0.5, 0 } })
  solid("sphere", { position = { 3e5, 2e5, -3e5 }, radius = 2e3, segments = 8 })
  ml.directional_light { direction = { 1, -1, 0 }, shadows = true }
  look({ 1.2, 5, 0.5 }, { 0.8, 0, 0 })
  local image = shadow()
  near(along(image, { 0.65, 0, 0 }, { 1.35, 0, 0 }), 0)
  near(along(image, { 1.65, 0, 0 }, { 2.4, 0, 0 }), 1)
end)

test("the crease between two boxes has no dark dashes", function()
  solid("box", { size = { 8, 1, 8 }, position = { 0, -0.5, 0 } })
  solid("box", { size = { 8, 6, 1 }, position = { 0, 3, -0.5 } })
  ml.directional_light { to_light = { 0.3, 1, 1 }, shadows = true }
  look({ 0.5, 1.5, 2 }, { 0, 0, 0 })
  within(least(ml.render { samples = 4 }), 0.95 / ml.vec3(0.3, 1, 1):length(), 1)
end)

test("a coarse ball does not shadow its own lit side", function()
  solid("sphere", { segments = 12 })
  local light = ml.directional_light { to_light = { 1, 0.3, 0.2 } }
  ml.settings { size = 64 }
  local unshadowed = ml.render {}
  light.shadows = true
  within((unshadowed - ml.render {}):max(), 0, 0.06)
end)

test("a see-through caster's shadow is even", function()
  spec.wall(spec.matte())
  solid("plane", { size = 6, position = { 5, 0, 4 }, rotation = { 90, 0, 7 }, material = { opacity = 0.3 } })
  ml.directional_light { to_light = { 5, 0, 4 }, shadows = true }
  ml.settings { size = 32 }
  local image = shadow()
  near({ least(image), image:max(), 0 }, { 0.7, 0.7, 0 })
end)

test("a soft light leaves the edge of a hard one as it was", function()
  solid("plane", { size = 20 })
  solid("sphere", { position = { 0, 1, 0 }, radius = 0.5, segments = 24 })
  ml.directional_light { direction = { 1, -1, 0 }, shadows = true }
  look({ 1.2, 5, 0.5 }, { 0.8, 0, 0 })
  local alone = ml.render {}
  ml.directional_light { direction = { -1, -1, 0 }, shadows = true, softness = 20, intensity = 0 }
  within((alone - ml.render {}):abs():max(), 0, 1e-4)
end)

test("a soft shadow is dark at the contact, and has no ghost on the lit side", function()
  solid("plane", { size = 20 })
  solid("box", { size = { 1, 2, 3 }, position = { 0, 1, 0 } })
  local light = ml.directional_light { direction = { 1, -0.8, 0 }, shadows = true }
  look({ 0, 7, 0.01 }, { 0, 0, 0 })
  ml.camera { ortho_height = 5 }
  for _, softness in ipairs { 15, 30, 36 } do -- the whole disc stays above the horizon, and behind the box
    light.softness = softness
    local image = shadow()
    within(along(image, { 0.6, 0, -0.5 }, { 0.6, 0, 0.5 }), 0, 0.1)
    within(along(image, { -2.4, 0, 0 }, { -0.7, 0, 0 }), 0.97, 1)
  end
end)

test("a wide lamp's penumbra is the share of it that is seen", function()
  solid("plane", { size = 20 })
  solid("plane", { size = 20, position = { -10, 4, 0 } })
  ml.area_light { position = { 0, 8, 0 }, size = 2, intensity = 64 * pi, shadows = true }
  look({ 0, 3, 0 }, { 0, 0, 0 }, 32)
  ml.camera { ortho_height = 3.2 }
  for samples, tolerance in pairs { [1] = 0.04, [64] = 0.02 } do
    local image = ml.render { samples = samples }
    for x = -1.45, 1.5, 0.5 do
      local unshadowed = (64 / (64 + x * x + 0.7)) ^ 2 -- cos⁴, at the mean square of the offsets
      local seen = math.max(0, math.min((1 + x) / 2, 1))
      within(along(image, { x, 0, -0.2 }, { x, 0, 0.2 }) - seen * unshadowed, -tolerance, tolerance)
    end
  end
end)

-- A ball of radius r hides cos θ · (r/d)² of an even sky from a floor.
local function ball_on_floor()
  solid("plane", { size = 30 })
  solid("sphere", { position = { 0, 1, 0 }, segments = 32 })
  look({ 3, 2, 3 }, { 1, 0, 0 }, 48)
  return ml.environment { intensity = 1 }
end

test("a ball hides its share of an even sky, and ambient occlusion does not darken that again", function()
  ball_on_floor().shadows = true
  local places = ml.render { view = "position" }
  for samples, tolerance in pairs { [1] = 0.04, [64] = 0.02 } do
    local image = ml.render { samples = samples }
    for _, x in ipairs { 0.7, 1.2, 2 } do
      local hidden = (spec.at(places, { x, 0, 0 }) - { 0, 1, 0 }):length() ^ -3
      within(spec.at(image, { x, 0, 0 }).x - (1 - hidden), -tolerance, tolerance)
    end
  end
  within((ml.render {} - ml.render { ambient_occlusion = 2 }):abs():max(), 0, 1e-5)
end)

test("the sky below a floor does not reach what lies on it", function()
  solid("plane", { size = 30 })
  solid("torus", { position = { 0, 0.15, 0 }, radius = 0.5, tube_radius = 0.15 })
  solid("box", { position = { 6, 0.5, -6 } })
  look({ 0, 0.8, 3 }, { 0, 0, 0 }, 128)
  local below = ml.texture { size = { 128, 64 }, pixel = function(_, v) return v < 0.4 and 1 or 0 end }
  ml.environment { intensity = 1, shadows = true, backdrop = false, map = below }
  within(ml.render { samples = 4 }:max(), 0, 0.01)
end)

test("the edge between a lit side and a shaded one is smooth", function()
  solid("plane", { size = 30 })
  solid("box", { position = { 0, 0.5, 0 } })
  ml.environment { intensity = 1, shadows = true }
  for _, roll in ipairs { -1, 1 } do
    for step = 0, 3 do -- the edge moves through one pixel
      ml.camera { position = { 0, 5 + step / 64, 4.5 }, target = { 0, 1 + step / 64, 0.5 }, up = { 0, roll, 0 }, ortho_height = 0.4 }
      local image, top_share = ml.render { samples = 4 }, 0.5 + step / 64 * math.sqrt(0.5) / 0.4
      local top, side = spec.at(image, { 0, 1, 0.35 }).x, spec.at(image, { 0, 0.85, 0.5 }).x
      within(top - side, 0.4, 0.6) -- the side sees half of the sky
      near(image:mean(), side + (top - side) * top_share, 0.012)
    end
  end
end)

test("where thin walls meet, no light gets in and none is lost outside", function()
  local function wall(a, b, c) solid("mesh", { positions = { a, b, c, ml.vec3(a) + c - b }, indices = { 1, 2, 3, 1, 3, 4 } }) end
  wall({ -1, 0, 1 }, { 1, 0, 1 }, { 1, 0, -1 })
  wall({ -1, 2, 1 }, { 1, 2, 1 }, { 1, 2, -1 })
  wall({ -1, 0, -1 }, { 1, 0, -1 }, { 1, 2, -1 })
  for x = -1, 1, 2 do wall({ x, 0, 1 }, { x, 0, -1 }, { x, 2, -1 }) end
  ml.directional_light { to_light = { -1, 2, -0.5 }, shadows = true }
  look({ 0.3, 1, 2.2 }, { -0.4, 0.5, -1 }, 400)
  ml.camera { fov = 25 }
  within(ml.render { samples = 4 }:max(), 0, 0.02)
  look({ 3, 5, 0.5 }, { 1, 2, 0 }, 400)
  for _, x in ipairs { 0.97, 0.98, 0.99 } do near(along(shadow(1), { x, 2, -0.5 }, { x, 2, 0.5 }), 1, 0.02) end
end)

test("a lamp just under a ceiling shines, also when the camera is above that", function()
  solid("plane", { size = 30 })
  solid("plane", { size = 1, position = { 0, 2, 0 } })
  solid("box", { position = { 0, 3, 0 } })
  solid("box", { position = { 9, 0.5, 0 } })
  ml.point_light { position = { 0, 1.999, 0 }, shadows = true }
  look({ 0, 4, 6 }, { 0, 0, 0 })
  near(along(shadow(1), { -2, 0, 1 }, { 2, 0, 1 }), 1)
end)

test("each side of a translucent sheet has its own view of the sky", function()
  spec.wall { base_color = 1, specular_weight = 0, translucency = 0.8 }
  ml.environment { intensity = 1, shadows = true }
  near(spec.centre(), 1, 0.02)
  solid("box", { size = { 80, 80, 1 }, position = { 0, 0, -1 } })
  near(spec.centre(), 0.2, 0.02)
end)

test("a closed room keeps the sky out", function()
  solid("box", { size = 8 })
  ml.environment { intensity = 1, shadows = true }
  ml.camera { fov = 120 }
  within(ml.render { size = 32 }:mean(), 0, 0.02)
end)

test("the sun of a panorama casts a shadow, which turns with the map", function()
  local sky = ball_on_floor()
  sky.shadows, sky.map = true, ml.texture { size = { 128, 64 }, pixel = function(u, v)
    return math.abs(u - 0.25) < 0.008 and math.abs(v - 0.75) < 0.016 and 500 or 0.01 -- 45° up, towards -Z
  end }
  look({ 0, 9, 0 }, { 0, 0, 0 }, 48)
  for rotation, shaded in pairs { [0] = ml.vec3(0, 0, 1.7), [90] = ml.vec3(1.7, 0, 0) } do
    sky.rotation = rotation
    local image = ml.render {}
    within(spec.at(image, shaded).x / spec.at(image, -shaded).x, 0, 0.03)
    near(spec.at(image, -shaded), 500 * (2 * pi / 64) * (pi / 32) * 0.5 / pi + 0.01, 0.03)
  end
end)

test("any number of lights have shadows", function()
  spec.wall(spec.matte())
  for i = 1, 40 do
    local way = ml.vec3(math.cos(i * pi / 20), math.sin(i * pi / 20), 1)
    ml.point_light { position = way * 2, shadows = true }
    if i % 4 == 0 then ml.sphere { position = way, radius = 0.05, segments = 12 } end
  end
  near(spec.centre(), 30 / 8 * math.sqrt(0.5))
end)

test("a lamp that is set into a ceiling keeps its strength", function()
  spec.wall(spec.matte())
  solid("box", { size = { 9, 9, 0.2 }, position = { 0, 0, 8.1 } })
  ml.point_light { position = { 0, 0, 8 }, radius = 0.05, intensity = 64 * pi, shadows = true }
  near(spec.centre(), 1, 0.05)
end)

test("a shadow map agrees with the rays, has acne without a bias, and lets go of its caster with too much", function()
  solid("plane", { size = 8 })
  solid("box", { position = { 0, 0.5, 0 } })
  local light = ml.directional_light { direction = { 1, -1, 0 }, shadow_map = { size = 512, bias = 0.005 } }
  look({ 1, 5, 0.01 }, { 1, 0, 0 }, 96)
  local function lit() return along(shadow(), { 1.7, 0, -0.3 }, { 2.6, 0, 0.4 }) end
  local function foot() return along(shadow(), { 0.6, 0, -0.3 }, { 0.6, 0, 0.3 }) end
  near({ lit(), foot(), 0 }, { 1, 0, 0 })
  light.shadow_map = { size = 128, bias = 0 }
  within(lit(), 0.1, 0.9)
  light.shadow_map = { size = 512, bias = 0.3 }
  near(foot(), 1)
end)

-- A few things on a floor under random lamps. `cuts` divides the floor.
local function random_scene(seed, cuts)
  spec.clear()
  math.randomseed(seed)
  local function between(low, high) return low + (high - low) * math.random() end
  local points, corners = {}, {}
  for j = 0, cuts do
    for i = 0, cuts do
      points[#points + 1] = { 12 * i / cuts - 6, 0, 6 - 12 * j / cuts }
      for _, step in ipairs(i < cuts and j < cuts and { 0, 1, cuts + 2, 0, cuts + 2, cuts + 1 } or {}) do
        corners[#corners + 1] = #points + step
      end
    end
  end
  solid("mesh", { positions = points, indices = corners })
  for i, kind in ipairs { "box", "sphere", "torus" } do
    solid(kind, { position = { 1.8 * i - 3.6, between(0.4, 1), between(-1, 1) }, scale = 0.6, rotation = ml.random_rotation() })
  end
  look({ between(-3, 3), 4, 6 }, { 0, 0.3, 0 }, 96)
  ml.settings { samples = 4 }
  ml.environment { intensity = 0.2, shadows = true }
  ml.directional_light { to_light = { between(-1, 1), 1, between(-1, 1) }, softness = seed % 2 * 4, intensity = 1, shadows = true }
  return ml.area_light { position = { between(-3, 3), 4, 1 }, size = between(0.2, 3), intensity = 30, shadows = true }
end

local function mean_difference(a, b) return (a - b):abs():mean() / a:mean() end

test("in any scene, shadows are the path tracer's, whatever divides the meshes or casts nothing", function()
  for seed = 1, 4 do
    random_scene(seed, 1)
    local plain = ml.render {}
    within(mean_difference(plain, ml.render { renderer = "path", bounces = 0, paths = 256 }), 0, 0.025)
    solid("sphere", { position = { 100, 0.01, 0 }, radius = 0.004 })
    ml.point_light { position = { 0, -50, 0 }, radius = 1, range = 5, shadows = true }
    within(mean_difference(plain, ml.render {}), 0, 0.001)
    random_scene(seed, 13)
    within(mean_difference(plain, ml.render {}), 0, 0.002)
  end
end)

test("in any scene, a lamp that moves a little changes the picture a little", function()
  for seed = 5, 7 do
    local lamp = random_scene(seed, 1)
    local before = ml.render {}
    for _ = 1, 4 do
      lamp.position.x = lamp.position.x + 0.002
      local after = ml.render {}
      within((before - after):abs():max() / before:max(), 0, 0.04)
      before = after
    end
  end
end)

test("ambient occlusion darkens only the ambient term, only within reach, and leaves no halo", function()
  solid("plane", { size = 30 })
  solid("box", { size = { 20, 4, 1 }, position = { 0, 2, -0.5 } })
  solid("sphere", { position = { 1, 2, 3 }, radius = 0.3, segments = 16 })
  look({ 0, 4, 5 }, { 0, 0, 1 })
  ml.settings { ambient = 1, ambient_occlusion = 1 }
  local image = ml.render {}
  within(along(image, { -1, 0, 0.1 }, { 1, 0, 0.1 }), 0.45, 0.8) -- a wall hides half of the sky from its foot
  near(along(image, { -1, 0, 1.3 }, { 2.2, 0, 1.3 }), 1)
  assert(image:diff(ml.render { view = "occlusion" }) < 1e-6)
  ml.directional_light { to_light = { 0, 1, 0 } }
  near(along(ml.render {} - image, { -1, 0, 0.1 }, { 1, 0, 0.1 }), 1)
end)

test("ambient occlusion is dark under a ball", function()
  ball_on_floor()
  look({ 4, 1, 0 }, { 0, 0.3, 0 }, 128)
  local image = ml.render { ambient_occlusion = 3, view = "occlusion" }
  for _, x in ipairs { 0.4, 0.7 } do
    within(spec.at(image, { x, 0, 0 }).x - (1 - (1 + x * x) ^ -1.5), -0.15, 0.15)
  end
end)

-- Both suns are under half a degree wide, so 1 m below the slats each penumbra is narrower than a pixel.
test("slats cast their fine stripes under a soft sun, and under one in the map", function()
  ml.camera { position = { 0, 0.5, 0 }, up = { 0, 0, -1 }, ortho_height = 4 }
  ml.settings { size = 400, samples = 4 }
  solid("plane", { size = 5 })
  local period = 0.04
  for i = -20, 20 do solid("plane", { size = { period / 2, 4 }, position = { (i + 0.25) * period, 1, 0 } }) end
  local function check_stripes()
    local image = ml.render {}
    for i = -6, 6 do
      local function at(phase) return along(image, { (i + phase) * period, 0, -0.2 }, { (i + phase) * period, 0, 0.2 }) end
      within((at(0.125) + at(0.375)) / (at(0.625) + at(0.875)), 0, 0.35)
    end
  end
  local sun = ml.directional_light { to_light = { 0, 1, 0 }, softness = 0.4, shadows = true }
  check_stripes()
  sun:remove()
  local zenith = ml.texture { size = { 64, 512 }, pixel = function(_, v) return v > 1 - 1 / 512 and 1e4 or 0 end }
  ml.environment { intensity = 1, shadows = true, map = zenith }
  check_stripes()
end)

spec.run()
