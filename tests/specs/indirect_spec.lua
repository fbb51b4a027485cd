-- The rasteriser's bounced light, against closed forms.
local spec = require "spec"
local near = spec.near
local pi = math.pi

local function test(name, body)
  spec.test(name, function()
    ml.settings { indirect = true, size = 24, bounces = 256 }
    body()
  end)
end

local CLEAR = { base_color = 1, transmission = 1, roughness = 0, ior = 1.5 }

local function mean(options) return ml.vec3(ml.render(options or {}):mean()) end

-- Each bounce in a ball adds the albedo times the one before.
test("a lamp in the middle of a matte ball gives a geometric series, whose later terms are ambient", function()
  local albedo = ml.vec3(0.8, 0.5, 0.2)
  ml.sphere { radius = 4, segments = 64, material = spec.matte(albedo) }
  ml.point_light { position = { 0, 0, 0 }, intensity = 16 * pi }
  for _, bounces in ipairs { 0, 1, 3, 256 } do
    local sum = ml.vec3()
    for c = 1, 3 do sum[c] = albedo[c] * (1 - albedo[c] ^ (bounces + 1)) / (1 - albedo[c]) end
    near(mean { bounces = bounces }, sum, 0.03)
  end
  near(mean { view = "diffuse" }, albedo, 0.01)
end)

test("a camera within tinted glass sees through it by Beer's law", function()
  local tint = ml.vec3(1, 0.5, 0.1)
  ml.camera { fov = 1 }
  ml.box { size = 20, material = { transmission = 1, roughness = 0, ior = 1, attenuation_color = tint, attenuation_distance = 2.5 } }
  ml.box { material = spec.glowing(1) }
  near(mean(), tint, 0.01)
end)

test("a shadow stays sharp in a mirror", function()
  ml.camera { position = { 0, 0, 1 }, target = { 0, 0, 0 }, ortho_height = 1 }
  spec.wall { base_color = 1, metallic = 1, roughness = 0 }
  ml.plane { size = 8, position = { 0, 0, 2 }, rotation = { -90, 0, 0 }, material = spec.matte(1) }
  ml.directional_light { to_light = { 0, 1, -0.1 }, intensity = pi * math.sqrt(101) }
  for i = -2, 2 do ml.box { size = { 1 / 8, 0.01, 1 }, position = { i / 4 + 1 / 16, 2, 1.6 }, material = spec.matte(0) } end
  local image = ml.render { size = 32, bounces = 1 }
  for x = 0, 31 do near(spec.rgb(image, x, 16) + 1, x // 4 % 2 + 1, 0.02) end
end)

test("wax has the same colour in a mirror", function()
  ml.environment { intensity = 1 }
  ml.camera { position = { 0, 0, 1 }, target = { 0, 0, 3 }, ortho_height = 0.5 }
  ml.sphere { position = { 0, 0, 3 }, radius = 0.5, material = { base_color = { 1, 0.5, 0.3 }, subsurface = 1 } }
  local direct = mean { renderer = "path" }
  ml.camera { target = { 0, 0, 0 } }
  spec.wall { base_color = 1, metallic = 1, roughness = 0 }
  near(mean(), direct, 0.05)
end)

-- The sheet is all that the floor's middle sees, and it is lit only from above.
test("light that has come through wax lights what is beyond", function()
  ml.camera { position = { 0, 0.1, 0 }, up = { 0, 0, -1 }, ortho_height = 0.1 }
  ml.plane { size = 4, material = spec.matte(0.2) }
  ml.box { size = { 4, 0.02, 4 }, position = { 0, 0.2, 0 }, material = { base_color = 1, specular_weight = 0, subsurface = 10 } }
  ml.directional_light { direction = { 0, -1, 0 }, intensity = pi }
  near(mean { size = 48 }, 0.2, 0.15)
end)

-- At a slant it reflects only the dark horizon. Were its gloss taken for matte, the bright zenith would light that.
test("a black, glossy floor is as dark in a mirror", function()
  ml.environment { intensity = 1, map = ml.texture { size = 64, pixel = function(_, v) return v > 0.75 and 1 or 0 end } }
  ml.camera { position = { 0, 1, 2 }, target = { 0, 0.5, 0 }, ortho_height = 0.1 }
  ml.plane { size = 40, material = { base_color = 0.002, roughness = 0.2 } }
  ml.plane { size = 0.3, position = { 0, 0.5, 0 }, rotation = { 90, 0, 0 }, material = { base_color = 1, metallic = 1, roughness = 0 } }
  spec.within(mean().x, 0, 0.01)
end)

-- The sky's luminance is the sine of the elevation. A wide GGX lobe at a slant sees far more of it than a mirror does.
test("a rough metal floor at a slant reflects the sky that its lobe covers", function()
  ml.environment { intensity = 1, map = ml.texture { size = 64, pixel = function(_, v) return math.max(-math.cos(pi * v), 0) end } }
  ml.camera { position = { 0, 1, 6 }, ortho_height = 0.05 }
  ml.plane { material = { base_color = 1, metallic = 1, roughness = 0.7 } }
  near(mean { multiscatter = false }, mean { multiscatter = false, renderer = "path" }, 0.15)
end)

-- One texel of 256 x 128 is lit at 15°, and a brighter one below the floor. By GGX, head-on to the half vector, D = 1 / (π α²).
test("a sun in the map has a lamp's highlight at a slant", function()
  local row, alpha = 53, 0.25
  local elevation = pi / 2 - pi * (row + 0.5) / 128
  local lit = { [row] = 1e4, [90] = 1e5 }
  local texels = ml.texture { size = { 256, 128 }, pixel = function(u, v) return u * 256 // 1 == 128 and lit[(1 - v) * 128 // 1] or 0 end }
  ml.environment { intensity = 1, map = texels }
  local cosine = math.sin(elevation)
  ml.camera { position = { -math.cos(elevation), cosine, 0 }, ortho_height = 0.01 }
  ml.plane { material = { base_color = 1, metallic = 1, roughness = math.sqrt(alpha) } }
  local illuminance = 1e4 * (2 * pi / 256) * (pi / 128) * math.cos(elevation)
  local visibility = 0.25 / (cosine * math.sqrt(alpha ^ 2 + (1 - alpha ^ 2) * cosine ^ 2))
  near(mean { multiscatter = false }, illuminance * cosine * visibility / (pi * alpha ^ 2), 0.06)
end)

test("a thin wall of glass that leads light along itself does not show in an even surround", function()
  ml.camera { position = { 0, 1, 0.7 }, target = { 0, 0, 0 }, ortho_height = 0.002 }
  ml.sphere { radius = 20, material = spec.glowing(1) }
  ml.box { position = { 0, -1, 0 }, size = { 1, 2, 0.01 }, material = CLEAR }
  near(mean(), 1, 0.03)
end)

test("a glowing disc lights the floor by its form factor", function()
  ml.camera { position = { 0, 0.5, 0.5 }, ortho_height = 0.05 }
  ml.plane { material = spec.matte(0.5) }
  ml.cylinder { position = { 0, 1.005, 0 }, radius = 1, height = 0.01, segments = 64, material = spec.glowing(4) }
  near(mean(), 0.5 * 4 * 0.5, 0.03)
end)

test("no light passes a wall of no thickness, whatever the lamps' shadows say", function()
  ml.box { size = 8, material = spec.matte(0.8) }
  ml.point_light { position = { 0, 4.1, 0 }, intensity = 1000, shadows = false }
  ml.environment { intensity = 100 }
  spec.within(ml.render({}):max(), 0, 1e-3)
end)

test("a mirror shows what is behind the camera", function()
  spec.wall { base_color = 1, metallic = 1, roughness = 0 }
  ml.box { position = { 0, 0, 5 }, size = { 20, 20, 1 }, material = spec.glowing { 0.2, 0.4, 0.8 } }
  near(mean(), { 0.2, 0.4, 0.8 }, 0.01)
end)

test("a slab of glass passes what Fresnel leaves of both its faces", function()
  ml.camera { ortho_height = 0.1 }
  spec.wall(spec.glowing(1))
  ml.box { position = { 0, 0, 1 }, material = { base_color = 1, transmission = 1, roughness = 0, ior = 1.5 } }
  near(mean(), (1 - 0.04) / (1 + 0.04), 0.01)
end)

-- Its focus is 1.5 radii from its middle, so at 4.5 the light near the axis is spread over twice the width.
test("a glass ball spreads a soft sun's light beyond its focus", function()
  ml.camera { position = { 0, 3, 6 }, ortho_height = 3 }
  ml.plane { size = 20, material = spec.matte(0.1) }
  ml.sphere { position = { 0, 4.5, 0 }, radius = 1, segments = 64, material = CLEAR }
  ml.directional_light { direction = { 0, -1, 0 }, intensity = 10 * pi, softness = 3 }
  ml.settings { size = 96 }
  near(spec.at(ml.render { bounces = 2 }, { 0.15, 0, 0 }), 0.96 ^ 2 / 4, 0.12)
end)

test("a mirror throws the light of a lamp's image, and only where that can be seen", function()
  ml.camera { position = { 0, 5, 0 }, up = { 0, 0, -1 }, ortho_height = 6 }
  ml.plane { size = 20, material = spec.matte(1) }
  ml.plane { size = 1, position = { 0, 1, -2 }, rotation = { 90, 0, 0 }, material = { base_color = 1, metallic = 1, roughness = 0 } }
  ml.point_light { position = { 0, 2, 0 }, intensity = pi }
  ml.settings { size = 96 }
  local image = ml.render { bounces = 1, view = "ambient" }
  near(spec.at(image, { 0, 0, 0 }), 2 / 20 ^ 1.5, 0.05)
  spec.within(spec.at(image, { 2.5, 0, 0 }).x, 0, 0.001)
end)

-- The wall sees only the floor, and in that only its own image and the black sky. A matte floor would light it.
test("bounced light leaves a mirror as it came", function()
  ml.camera { position = { 0, 3, 1 }, target = { 0, 3, 0 }, ortho_height = 0.5 }
  ml.plane { size = 200, material = { base_color = 1, metallic = 1, roughness = 0 } }
  ml.plane { size = { 200, 6 }, position = { 0, 3, 0 }, rotation = { 90, 0, 0 }, material = spec.matte(1) }
  ml.plane { size = { 4, 2 }, position = { 0, 1, 0.01 }, rotation = { 90, 0, 0 }, material = spec.glowing(1) }
  spec.within(mean().x, 0, 0.01)
end)

-- Fresnel's share at 60 degrees is 0.089, and Schlick's 0.07.
test("water throws the light that it reflects of a spot onto the ceiling", function()
  ml.camera { position = { 3 ^ 0.5, 0.5, 0 }, target = { 3 ^ 0.5, 1, 0 }, up = { 0, 0, 1 }, ortho_height = 0.1 }
  ml.box { size = { 4, 1, 4 }, position = { 0, -0.5, 0 }, material = CLEAR }
  ml.plane { size = 2, position = { 3 ^ 0.5, 1, 0 }, material = spec.matte(1) }
  ml.spot_light { position = { -(3 ^ 0.5), 1, 0 }, target = { 0, 0, 0 }, inner = 10, outer = 11, intensity = 32 * pi }
  spec.within(mean { bounces = 1 }.x, 0.06, 0.095)
end)

-- Half of the lamp's light goes down, and the mirror above sends down what it reflects of the other half.
test("a metal reflector makes no light", function()
  ml.camera { position = { 0, 0.1, 0 }, up = { 0, 0, -1 }, ortho_height = 0.5 }
  ml.plane { size = 20, material = spec.matte(0.01) }
  ml.plane { size = 20, position = { 0, 2.1, 0 }, material = { base_color = 0.5, metallic = 1, roughness = 0.1 } }
  ml.point_light { position = { 0, 2, 0 }, radius = 0.03, intensity = 400 * pi }
  near(mean(), 1 + 0.5 * (2 / 2.2) ^ 2, 0.05)
end)

test("a black, polished floor throws Fresnel's share of a spot onto the ceiling", function()
  ml.camera { position = { 0, 1.9, 0 }, target = { 0, 2, 0 }, up = { 0, 0, 1 }, ortho_height = 0.5 }
  ml.plane { size = 20, material = { base_color = 0, roughness = 0 } }
  ml.plane { size = 20, position = { 0, 2, 0 }, material = spec.matte(1) }
  ml.spot_light { position = { 0, 1, 0 }, direction = { 0, -1, 0 }, inner = 20, outer = 21, intensity = 9 * pi }
  near(mean { bounces = 1 }, 0.04, 0.05)
end)

test("glass that has all but faded away casts next to no shadow", function()
  ml.camera { position = { 0, 0.5, 0 }, up = { 0, 0, -1 }, ortho_height = 1 }
  ml.plane { size = 20, material = spec.matte(1) }
  ml.sphere { position = { 0, 5, 0 }, material = ml.material("glass", { opacity = 0.02 }) }
  ml.directional_light { direction = { 0, -1, 0 }, intensity = pi, softness = 3 }
  near(mean(), 1, 0.04)
end)

test("a frosted pane spreads a narrow beam", function()
  ml.camera { position = { 0, 0.5, 0 }, up = { 0, 0, -1 }, ortho_height = 2 }
  ml.plane { size = 20, material = spec.matte(1) }
  ml.plane { position = { 0, 2, 0 }, material = { base_color = 1, transmission = 1, thin = true, roughness = 0.6 } }
  ml.spot_light { position = { 0, 3, 0 }, direction = { 0, -1, 0 }, inner = 4, outer = 5, radius = 0.01, intensity = 9 * pi }
  local image = ml.render { bounces = 1 }
  spec.within(spec.rgb(image).x, 0.001, 0.1) -- a clear pane would leave about 1
  spec.within(spec.rgb(image, 18, 12).x / spec.rgb(image).x, 0.4, 1)
end)

test("a lamp in a globe of glass keeps its light and its sharp shadow", function()
  ml.camera { position = { 0, 0.5, 0 }, up = { 0, 0, -1 }, ortho_height = 0.2 }
  ml.plane { material = spec.matte(1) }
  ml.sphere { position = { 0, 4, 0 }, radius = 0.5, segments = 64, material = CLEAR }
  ml.point_light { position = { 0, 4, 0 }, radius = 0.01, intensity = 16 * pi }
  ml.box { position = { 0.5, 0.6, 0 }, size = { 1, 0.01, 1 }, material = spec.matte(0) }
  local image = ml.render { bounces = 1 }
  near(spec.rgb(image, 10, 12), 0.96, 0.03)
  spec.within(spec.rgb(image, 13, 12).x, 0, 0.04) -- the share that the globe reflects within is blurred
end)

test("a glass ball in an even surround does not show, even at its outline", function()
  ml.sphere { radius = 20, material = spec.glowing(1) }
  ml.sphere { material = CLEAR }
  local image = ml.render { size = 128, samples = 4 }
  spec.within(image:min(), 0.92, 1)
  spec.within(image:max(), 1, 1.05)
end)

-- All rays from there leave the dome head-on, so none is totally reflected.
test("the floor at the middle of a glass dome is as bright as beside it", function()
  ml.environment { intensity = 1 }
  ml.camera { position = { 0, 3, 0 }, up = { 0, 0, -1 }, ortho_height = 0.2 }
  ml.plane { size = 20, material = spec.matte(0.2) }
  ml.sphere { segments = 64, material = CLEAR }
  near(mean(), 0.04 + 0.96 ^ 2 * 0.2, 0.05)
end)

-- Its outside is convex, and there is nothing else to reflect.
test("the glints in a metal ball's groove do not spread over its outside", function()
  ml.camera { position = { 0, 0, 6 }, fov = 22 }
  ml.shader_ball { material = { base_color = 0.9, metallic = 1, roughness = 0.24 } }
  ml.point_light { position = { 1, 5, 4 }, intensity = 200 }
  ml.settings { size = 96 }
  local image = ml.render { samples = 4, bounces = 8, view = "ambient" }
  spec.within(spec.at(image, { -0.6, 0.2, 0.6 }).x, 0, 0.01 * image:mean())
end)

-- A ball of radius r and luminance L gives E = π L (r / d)² cos θ, and a white surface sends back E / π.
-- The part of its lobe that lies under the floor is folded up, which doubles the light at a grazing angle.
test("a slope of a normal map catches the grazing light of a glowing thing", function()
  local normal, to_ball = ml.vec3(0.6, 0.8, 0), ml.vec3(2, 0.06, 0)
  local map = ml.texture { size = 1, pixel = function() return 0.8, 0.5, 0.9 end }
  ml.camera { position = { 0, 1, 0 }, up = { 0, 0, -1 }, ortho_height = 0.1 }
  ml.plane { size = 1, material = { shading = "lambert", diffuse = 1, normal_map = map } }
  ml.sphere { position = to_ball, radius = 0.05, material = spec.glowing(1600) }
  near(mean { size = 64 }, 1600 * (0.05 / to_ball:length()) ^ 2 * 2 * normal.x, 0.1)
end)

-- All of the lamp's light leaves the ball, evenly. So from afar the ball has the lamp's intensity.
test("a lamp in a frosted ball keeps its intensity", function()
  ml.camera { ortho_height = 0.25 }
  ml.sphere { radius = 0.1, material = { base_color = 1, transmission = 1, roughness = 0.4 } }
  ml.point_light { position = { 0, 0, 0 }, radius = 0.015, intensity = 1 }
  near(mean { size = 96 } * 0.25 ^ 2, 1, 0.1)
end)

test("a spot behind a frosted pane shows where it falls, also from the side", function()
  ml.camera { position = { 3, 1.5, 4 }, fov = 15 }
  ml.box { size = { 3, 2, 0.01 }, material = "frosted_glass" }
  ml.spot_light { position = { 0, 1, -2 }, target = { 0, 0, 0 }, inner = 6, outer = 8, intensity = 200, radius = 0.15 }
  ml.settings { size = 160 }
  local image = ml.render {}
  assert(spec.at(image, { 0, 0.15, 0 }).x > 10 * spec.at(image, { -0.5, 0, 0 }).x)
end)

-- In a ball, bounced light is the same everywhere, wherever the lamp points.
test("a panorama has no seams", function()
  ml.sphere { radius = 4, segments = 64, material = spec.matte(0.8) }
  ml.spot_light { position = { 1, 0, 1 }, target = { 3, 1, 0 }, intensity = 100 }
  local camera = ml.camera { position = { 0, 0, 0 }, target = { 0, 0, -1 }, lens = "panorama" }
  local image = ml.render { size = { 128, 64 }, view = "ambient", samples = 4 }
  camera.lens = "pinhole"
  for x = 1, 127 do near(spec.rgb(image, x, 32), spec.rgb(image, x - 1, 32), 0.005) end
end)

-- A slab passes (1 - R) / (1 + R), head-on.
test("a polished floor has one highlight of a softbox, also behind glass", function()
  ml.camera { position = { 0, 3, 3 }, ortho_height = 0.1 }
  ml.area_light { position = { 0, 3, -3 }, target = { 0, 0, 0 }, size = 3, intensity = 30 }
  local floor = ml.plane { material = { base_color = 0.01 } }
  local slab = ml.box { position = { 0, 2, 2 }, rotation = { 45, 0, 0 }, size = { 0.5, 0.02, 0.5 }, material = CLEAR }
  for _, roughness in ipairs { 0.03, 0.15 } do
    floor.material.roughness, slab.visible = roughness, false
    local bare = mean()
    slab.visible = true
    near(mean(), bare * 0.96 / 1.04, 0.06)
  end
end)

-- The camera sees a tile at 45°. A slab across the way to it, or on from it, passes (1 - R) / (1 + R).
local function tile_with_slab(material, z)
  ml.camera { position = { 0, 3, 3 }, ortho_height = 0.2 }
  ml.plane { size = 2, material = material }
  local slab = ml.box { position = { 0, 1, z }, rotation = { 45 * z, 0, 0 }, size = { 1.6, 0.02, 1.6 }, material = CLEAR }
  slab.visible = false
  local bare = mean { samples = 4 }
  slab.visible = true
  return slab, bare * 0.96 / 1.04
end

for _, roughness in ipairs { 0, 0.25 } do
  test(("a metal of roughness %g shows a softbox behind a slab of glass once"):format(roughness), function()
    ml.area_light { position = { 0, 2, -2 }, target = { 0, 0, 0 }, size = 1, intensity = 10 }
    local _, expected = tile_with_slab({ base_color = 1, metallic = 1, roughness = roughness }, -1)
    near(mean { samples = 4 }, expected, 0.05)
  end)
end

test("a rough metal shows a sun in the map behind a slab of glass", function()
  local function pixel(u, v) return math.abs(v - 0.75) < 0.016 and math.abs(u % 0.5 - 0.25) < 0.008 and 200 or 0.01 end
  ml.environment { intensity = 1, map = ml.texture { size = { 128, 64 }, pixel = pixel } }
  local _, expected = tile_with_slab({ base_color = 1, metallic = 1, roughness = 0.3 }, -1)
  assert(expected.x > 1)
  near(mean { samples = 4 }, expected, 0.08)
end)

test("a point lamp's highlight on smooth metal shows through a slab of glass", function()
  ml.point_light { position = { 0, 2, -2 }, intensity = 10 }
  local _, expected = tile_with_slab({ base_color = 1, metallic = 1, roughness = 0.08 }, 1)
  near(mean { samples = 4 }, expected, 0.05)
end)

test("a satin floor has the highlight of a softbox behind frosted glass", function()
  ml.area_light { position = { 0, 2, -2 }, target = { 0, 0, 0 }, size = 1, intensity = 10 }
  local slab, expected = tile_with_slab({ base_color = 0, roughness = 0.4 }, -1)
  slab.material.roughness = 0.3
  near(mean { samples = 4 }, expected, 0.15)
end)

test("the camera sees no lamp through a clear sheet", function()
  spec.wall { base_color = 1, transmission = 1, roughness = 0, thin = true }
  ml.area_light { position = { 0, 0, -2 }, target = { 0, 0, 0 }, size = 1, intensity = 10 }
  ml.point_light { position = { 0, 0, -1 }, intensity = 10 }
  near(mean(), 0)
end)

test("a bubble does not turn the sky upside down", function()
  ml.environment { intensity = 1, map = ml.texture { size = { 64, 32 }, pixel = function(_, v) return v > 0.5 and 1 or 0 end } }
  ml.sphere { material = { base_color = 1, transmission = 1, roughness = 0, thin = true } }
  near(spec.at(ml.render {}, { 0, 0.6, 0 }), 1, 0.15) -- each wall reflects some of the ground
end)

-- Below the middle of a round source, E = I / h², whatever its size.
test("a lamp in a frosted globe, or in a ball of white wax, lights the floor as a bare one does", function()
  ml.camera { position = { 0, 0.1, 0 }, up = { 0, 0, -1 }, ortho_height = 1 }
  ml.plane { size = 6, material = spec.matte(0.1) }
  ml.point_light { position = { 0, 2, 0 }, radius = 0.02, intensity = 40 * pi }
  local ball = ml.sphere { position = { 0, 2, 0 }, radius = 0.2 }
  local globe = { base_color = 1, transmission = 1, roughness = 0.35, thin = true }
  for _, material in ipairs { globe, { base_color = 1, subsurface = 0.1, specular_weight = 0 } } do
    ball.material = material
    near(mean { size = 48 }, 0.94, 0.12) -- the mean of cos³θ over the view
  end
end)

-- The spot points up, so the sheet has only the light of its image, 3 m away: E = I / 9, times the reflectance.
test("photons light all matte things alike, and come from both faces of a pane", function()
  local camera = ml.camera { position = { 0, 0.1, 0 }, up = { 0, 0, -1 }, ortho_height = 0.3 }
  local sheet = ml.plane { size = 0.4, material = spec.matte(0.1) }
  local above = ml.box { position = { 0, 2.005, 0 }, size = { 1, 0.01, 1 }, material = { base_color = 1, metallic = 1, roughness = 0 } }
  ml.spot_light { position = { 0, 1, 0 }, direction = { 0, 1, 0 }, inner = 20, outer = 25, intensity = 90 * pi }
  near(mean(), 1, 0.06)
  near(mean { bounces = 0 }, 0)
  sheet.material.opacity = 0.5
  near(mean(), 0.5, 0.08)
  sheet.material = { base_color = 0.1, specular_weight = 0, transmission = 0.2, thin = true }
  near(mean(), 0.8, 0.08)
  sheet.material, above.material = spec.matte(0.1), CLEAR
  near(mean(), 0.04 + 0.04 * 0.96 ^ 2, 0.08)
  sheet.material = { base_color = 0.1, specular_weight = 0, translucency = 1, translucency_color = 0.1, thin = true }
  above.material = { base_color = 1, metallic = 1, roughness = 0 }
  camera.position = { 0, -0.5, 0 }
  ml.box { position = { 0, -0.3, 0 }, size = { 0.35, 0.01, 0.35 }, material = CLEAR }
  near(mean(), 0.96 / 1.04, 0.1)
end)

test("a strip of light on a ledge leaves the wall under the ledge black", function()
  ml.settings { size = 96, bounces = 0 }
  spec.wall(spec.matte(0.7))
  ml.box { position = { 0, 0, 0.15 }, rotation = { 0, 0, 7 }, size = { 8, 0.08, 0.3 }, material = spec.matte(0) }
  ml.box { position = { 0, 0.08, 0.1 }, rotation = { 0, 0, 7 }, size = { 7, 0.01, 0.01 }, material = spec.glowing(300) }
  local image = ml.render {}
  for x = -1, 1, 0.1 do
    local height = x * math.tan(math.rad(7))
    assert(spec.at(image, { x, height - 0.12, 0 }).x < 1e-3 * spec.at(image, { x, height + 0.15, 0 }).x, x)
  end
end)

test("wax with a lamp in it lights the floor whichever way its faces look", function()
  ml.camera { position = { 1.5, 0.2, 0 }, target = { 1.5, 0, 0 }, up = { 0, 0, -1 }, ortho_height = 1 }
  ml.plane { size = 8, material = spec.matte(0.5) }
  ml.point_light { position = { 0, 1, 0 }, radius = 0.02, intensity = 10 }
  local corners = { { 1, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } }
  local indices, lights = { 1, 3, 5, 3, 2, 5, 2, 4, 5, 4, 1, 5, 3, 1, 6, 2, 3, 6, 4, 2, 6, 1, 4, 6 }, {}
  for way = 1, 2 do
    local wax = ml.mesh { positions = corners, indices = indices, scale = 0.3, position = { 0, 1, 0 },
      material = { base_color = 0.95, subsurface = 0.1 } }
    lights[way], wax.visible = mean(), false
    for i = 1, #indices, 3 do indices[i], indices[i + 1] = indices[i + 1], indices[i] end
  end
  assert(lights[1].x > 0.1)
  near(lights[2], lights[1], 0.05)
end)

test("a frame does not depend on the one before", function()
  ml.box { size = 8, material = spec.matte(0.7) }
  local ball = ml.sphere { material = { base_color = 0.8, roughness = 0.3 } }
  ml.sphere { position = { 0.6, 0.6, 1 }, radius = 0.3, material = CLEAR }
  local lamp = ml.point_light { position = { 1, 2, 2 }, radius = 0.1, intensity = 20 }
  local other = ml.spot_light { position = { -1, 2, 2 }, target = { 0.6, 0.6, 1 }, intensity = 20 }
  local first = ml.render {}
  ball.position = { 1, 0, 0 }
  lamp.position = { -2, 1, 1 }
  ml.render {}
  ball.position = { 0, 0, 0 }
  ml.render {}
  lamp.position = { 1, 2, 2 }
  local function assert_as_first()
    local change = ml.render {} - first
    spec.within(change:max() + (-change):max(), 0, 0)
  end
  assert_as_first()
  for field, value in pairs { color = { 1, 0, 0 }, outer = 60, position = { -2, 2, 2 } } do
    local before = other[field]
    other[field] = value
    ml.render {}
    other[field] = before
    assert_as_first()
  end
end)

spec.test("the studio leaves a script's own choice alone", function()
  ml.settings { indirect = false }
  ml.studio {}
  assert(not ml.settings().indirect)
end)

test("a light box casts sharp shadows, and is as bright as in the path tracer", function()
  ml.camera { position = { 1.5, 0.1, 0 }, target = { 1.5, 0, 0 }, up = { 0, 0, -1 }, ortho_height = 1 }
  ml.plane { size = 8, material = spec.matte(1) }
  ml.box { position = { 0, 1.8, 0 }, size = { 2, 0.01, 2 }, material = "frosted_glass" }
  ml.area_light { position = { 0, 2, 0 }, target = { 0, 0, 0 }, size = 0.6, intensity = 10 }
  near(mean { bounces = 8 }.x / mean { renderer = "path", paths = 256, bounces = 8 }.x, 1, 0.08)
  ml.box { position = { 1.4, 0.15, 0 }, size = { 0.2, 0.01, 4 }, material = spec.matte(0) }
  ml.settings { size = 64, bounces = 2 }
  local image = ml.render {}
  spec.within(spec.at(image, { 1.51, 0, 0 }).x / spec.at(image, { 1.8, 0, 0 }).x, 0, 0.05)
end)

test("brushed metal smears the environment along its lobe alone, as in the path tracer", function()
  ml.environment { intensity = 1, map = "studio" }
  ml.camera { position = { 0, 1.3, 4 }, target = { 0, 0, 0 }, ortho_height = 0.1 }
  local floor = ml.plane { material = { base_color = 1, metallic = 1, roughness = 0.3, anisotropy = 0.7 } }
  for turn = 0, 90, 45 do
    floor.rotation = { 0, turn, 0 }
    near(mean().x / mean { renderer = "path", paths = 64 }.x, 1, 0.2)
  end
end)

test("the edge of a glass shelf does not show the lamp above it", function()
  ml.camera { position = { 0, 2, 4 }, target = { 0, 0, 0.4 }, ortho_height = 0.01 }
  ml.box { size = { 2, 0.02, 0.8 }, material = CLEAR }
  ml.box { position = { 0, 2, 0 }, size = { 1, 0.01, 1 }, material = spec.glowing(100) }
  spec.within(mean().x, 0, 0.1)
end)

-- At a slant, a lobe is narrower across the plane of the view than within it, by the view's cosine.
test("a floor at a slant blurs the environment's level stripes away, and keeps its upright ones", function()
  ml.camera { position = { 0, 0.8, 5 }, target = { 0, 0, 0 }, fov = 8 }
  ml.plane { size = 40, material = { base_color = 1, metallic = 1, roughness = 0.2 } }
  for _, is_upright in ipairs { true, false } do
    local function stripes(u, v) return math.floor(is_upright and u * 128 or v * 64) % 2 end
    ml.environment { intensity = 1, map = ml.texture { size = { 1024, 512 }, pixel = stripes } }
    local image, darkest, brightest = ml.render { size = 48 }, 1, 0
    for i = 0, 47 do
      local light = spec.rgb(image, is_upright and i or 24, is_upright and 24 or i).x
      darkest, brightest = math.min(darkest, light), math.max(brightest, light)
    end
    spec.within(brightest - darkest, is_upright and 0.35 or 0, is_upright and 1 or 0.2)
  end
end)

test("an outline in a polished thing that is no metal has no steps", function()
  ml.settings { size = 256, samples = 4 }
  ml.camera { ortho_height = 2 }
  spec.wall { base_color = 0, roughness = 0 }
  ml.box { position = { -2, 0, 5 }, size = { 4, 8, 0.01 }, rotation = { 0, 0, 4 }, material = spec.glowing(25) }
  local image, widths = ml.render {}, {}
  for y = 0, 63 do
    widths[y] = 0
    for x = 0, 255 do widths[y] = widths[y] + image:pixel(x, y) / image:pixel(0, y) end
  end
  for y = 1, 63 do spec.within(math.abs(widths[y] - widths[y - 1]), 0, 0.3) end
  spec.within(math.abs(widths[63] - widths[0]) / (63 * math.tan(math.rad(4))), 0.9, 1.1)
end)

test("a soft distant light shows as a disc in a mirror", function()
  ml.settings { size = 65 }
  ml.camera { fov = 40 }
  spec.wall { base_color = 1, metallic = 1, roughness = 0.1 }
  ml.directional_light { to_light = { 0, 0, 1 }, softness = 10, intensity = 1 }
  local image, luminance = ml.render {}, 1 / (math.pi * math.sin(math.rad(10)) ^ 2)
  for _, degrees in ipairs { 0, 5 } do near(spec.at(image, { 3 * math.tan(math.rad(degrees)), 0, 0 }) / luminance, 1, 0.08) end
  spec.within(spec.at(image, { 3 * math.tan(math.rad(16)), 0, 0 }).x / luminance, 0, 0.03)
end)

test("a post hides a large lamp in a polished floor, with a sharp outline", function()
  ml.settings { size = 96 }
  ml.camera { position = { 0, 1, 4 } }
  ml.plane { size = 40, material = { base_color = 1, metallic = 1, roughness = 0.05 } }
  ml.box { position = { 0, 1.5, -1 }, size = { 0.4, 3, 0.05 }, material = spec.matte(0) }
  ml.area_light { position = { 0, 3, -8 }, target = { 0, 3, 0 }, size = 6, intensity = 36 }
  local image = ml.render { view = "specular" }
  near(spec.at(image, { 0.35, 0, 0 }), 1, 0.05)
  spec.within(spec.at(image, { 0.06, 0, 0 }).x, 0, 0.03)
end)

test("a floor shows a disc that reaches below the horizon without spokes", function()
  ml.settings { size = 96 }
  ml.camera { position = { 0, 1, 5 }, target = { 0, 1, 0 } }
  ml.plane { size = 60, material = { base_color = 1, metallic = 1, roughness = 0.3 } }
  ml.directional_light { to_light = { 0, 0.1, -1 }, softness = 40, intensity = pi * math.sin(math.rad(40)) ^ 2 }
  local image = ml.render {}
  for y = 53, 64 do
    for x = 33, 63, 2 do near(spec.rgb(image, x, y), 1, 0.15) end
  end
end)

-- Far beyond its focus, the middle of a ball shows the left of the sky on the right.
test("a satin floor shows what a glass ball refracts", function()
  local map = ml.texture { size = { 64, 32 }, pixel = function(u) return math.abs(u - 0.5) < 0.25 and 1 or 0 end }
  ml.environment { intensity = 1, map = map }
  ml.camera { position = { 0, 2, 2 }, ortho_height = 2 }
  ml.settings { size = 48 }
  ml.plane { size = 3, material = { base_color = 0, roughness = 0.2 } }
  ml.sphere { position = { 0, 1.5, -1.5 }, radius = 1, material = CLEAR }
  local image, truth = ml.render {}, ml.render { renderer = "path", paths = 256, denoise = false }
  for _, x in ipairs { -0.5, 0.5 } do
    spec.within((spec.at(image, { x, 0, 0 }) - spec.at(truth, { x, 0, 0 })).x / truth:mean(), -0.25, 0.25)
  end
end)

-- A round shade shines evenly all round, so a floor gets its light by the cube of the distance.
test("a lampshade's light falls off evenly to the horizon", function()
  ml.settings { size = { 256, 144 } }
  ml.camera { position = { 0, 1.3, 4 }, target = { 0, 1, 0 }, fov = 40 }
  ml.plane { size = 12, material = spec.matte(0.5) }
  ml.sphere { position = { 0, 1.2, 0 }, radius = 0.25, material = "lampshade" }
  ml.point_light { position = { 0, 1.2, 0 }, intensity = 20 }
  local image = ml.render {}
  local function strength(x, z) return spec.at(image, { x, 0, z }).x * ml.vec3(x, 1.2, z):length() ^ 3 end
  for x = -3, 3 do near(strength(x, -3) / strength(1.5, 0), 1, 0.25) end
end)

-- The card faces a wall 1 m away, and the lamp is 1 m behind it, so the lamp's image is 3 m before it and 3 m aside.
test("a room that is one metal box mirrors the lamp in it", function()
  ml.settings { bounces = 1, size = 64 }
  ml.camera { position = { 0, 0, 1 }, fov = 40 }
  ml.box { size = { 20, 20, 4 }, position = { 0, 0, -0.9 }, material = { base_color = 1, metallic = 1, roughness = 0.1 } }
  ml.plane { size = 1, position = { 0, 0, 0.1 }, rotation = { 90, 0, 0 }, material = spec.matte(1) }
  ml.point_light { position = { 3, 0, -0.9 }, intensity = 18 * math.sqrt(2) * pi }
  near(mean(), 1, 0.1)
end)

spec.run()
