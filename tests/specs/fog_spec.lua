-- Fog in both renderers, against Beer and Lambert's law and integrals that are summed here.
local spec = require "spec"
local near = spec.near
local pi, exp = math.pi, math.exp

local function in_both(name, body)
  for _, renderer in ipairs { "raster", "path" } do
    spec.test(name .. " in " .. renderer, function()
      ml.settings { renderer = renderer, size = 3, paths = 512, bounces = 0, indirect = false }
      ml.camera { ortho_height = 0.001 }
      body(renderer)
    end)
  end
end

local function mean(options) return ml.vec3(ml.render(options or {}):mean()) end

-- What a lamp of 10 cd at (0, 1, 0) sends along the Z axis, in fog from z = -2 to `front`.
local function halo(density, g, is_lit, back)
  local sum = 0
  for z = (back or -2) + 0.0005, 2, 0.001 do
    local d = math.sqrt(1 + z * z)
    local phase = (1 - g * g) / (4 * pi * (1 + g * g - 2 * g * z / d) ^ 1.5)
    if not is_lit or is_lit(z) then sum = sum + density * phase * 10 / d ^ 2 * exp(-density * (d + 2 - z)) / 1000 end
  end
  return sum
end

in_both("fogs that overlap dim what is behind them together, and data looks through", function()
  spec.wall(spec.glowing(1))
  ml.fog { size = 2, density = 0.4, color = 0 }
  ml.fog { size = 1, scale = 4, rotation = { 0, 0, 30 }, density = 0.1, color = 0 }
  near(mean(), exp(-0.4 - 0.2), 0.005)
  near(mean({ view = "depth" }).x, 3)
end)

in_both("a lamp's halo follows the phase function", function()
  local fog = ml.fog { size = 4, density = 0.25, color = { 1, 0.5, 0.2 } }
  ml.point_light { position = { 0, 1, 0 }, intensity = 10 }
  for _, g in ipairs { -0.5, 0, 0.7 } do
    fog.anisotropy = g
    near(mean() / halo(0.25, g), { 1, 0.5, 0.2 }, 0.02)
  end
end)

in_both("a beam has its cone and its shadow, and stops at a surface", function()
  ml.fog { size = 4, density = 0.25 }
  ml.spot_light { position = { 0, 1, 0 }, inner = 49.9, outer = 50.1, intensity = 10, shadows = true }
  ml.plane { size = { 1, 0.2 }, position = { 0, 0.5, 0.2 }, material = spec.matte(0) }
  local function is_lit(z) return math.abs(z) < math.tan(math.rad(50)) and not (z > 0.2 and z < 0.6) end
  near(mean() / halo(0.25, 0, is_lit), 1, 0.03)
  spec.wall(spec.matte(0)).position = { 0, 0, -0.3 }
  near(mean() / halo(0.25, 0, is_lit, -0.3), 1, 0.03)
end)

-- Of the light of a panel 2 m square and of luminance 1, fog that lies h in front scatters its solid angle over 4π.
spec.test("fog close to a panel has no specks", function()
  ml.settings { indirect = false, size = 64, samples = 4 }
  ml.camera { ortho_height = 0.1 }
  ml.fog { size = { 4, 4, 0.1 }, density = 0.01 }
  ml.area_light { position = { 0, 0.25, 0 }, size = 2, intensity = 4 }
  local image = ml.render {}
  for i = 0, 63 do
    local h = 0.2 + 0.1 * (i + 0.5) / 64
    near(image:pixel(i * 5 % 64, i) / (0.001 * 4 * math.asin(1 / (1 + h * h)) / (4 * pi)), 1, 0.02)
  end
end)

in_both("a beam shows before and behind a veil", function()
  ml.fog { size = 4, density = 0.25 }
  ml.point_light { position = { 0, 1, 0 }, intensity = 10 }
  spec.wall({ shading = "lambert", diffuse = 0, opacity = 0.6 }).casts_shadow = false
  local before = halo(0.25, 0, nil, 0)
  near(mean() / (before + 0.4 * (halo(0.25, 0) - before)), 1, 0.03)
end)

in_both("ground fog dims a lamp without shadows, and the terms add up", function()
  ml.camera { position = { 0, 1, 1 } }
  ml.plane { material = spec.matte() }
  ml.fog { size = { 30, 4, 30 }, position = { 0, 2, 0 }, density = 0.4, falloff = 1.5 }
  ml.directional_light { intensity = 2 }
  near(mean { view = "irradiance" }, 2 * exp(-0.4 * 1.5 * (1 - exp(-4 / 1.5))), 0.01)
  near(mean { view = "diffuse" } + mean { view = "fog" }, mean(), 0.002)
  local probe = ml.probe(1, 1)
  near(ml.vec3(probe.lights[1].diffuse) + ml.vec3(probe.fog), probe.radiance, 0.002)
end)

in_both("wisps keep the mean density, and fog veils a transparent picture", function()
  ml.settings { size = 24, paths = 4, transparent = true }
  ml.camera { ortho_height = 20 }
  ml.fog { size = { 50, 50, 0.2 }, density = 0.5, noise = 1, noise_size = 0.5, color = 0 }
  local image, sum, squares = ml.render {}, 0, 0
  for i = 0, 575 do
    local depth = -math.log(1 - select(4, image:pixel(i % 24, i // 24)))
    sum, squares = sum + depth / 576, squares + depth * depth / 576
  end
  near(sum / 0.1, 1, 0.1)
  spec.within(math.sqrt(squares - sum * sum) / sum, 0.3, 1.1)
end)

in_both("white fog and a white ball vanish in white light", function(renderer)
  ml.settings { size = 16, paths = 64, bounces = 256, indirect = true, background = 1 }
  ml.camera { ortho_height = 1.5 }
  ml.environment { intensity = 1 }
  ml.fog { size = 2, density = 0.8, anisotropy = 0.5, noise = 0.8, noise_size = 0.5, falloff = 2 }
  ml.sphere { radius = 0.6, material = spec.matte() }
  near(mean(), 1, renderer == "path" and 0.01 or 0.04)
end)

spec.test("there is no fog within glass", function()
  ml.settings { renderer = "path", size = 1, paths = 64, bounces = 8 }
  ml.camera { ortho_height = 0.001 }
  spec.wall(spec.glowing(1))
  ml.box { position = { 0, 0, 1 }, material = { base_color = 1, transmission = 1, roughness = 0, ior = 1.01 } }
  ml.fog { size = 4, density = 0.5, color = 0 }
  near(mean(), exp(-0.5), 0.01)
end)

spec.test("the glow of fog has no seam between the faces of a wide lens", function()
  ml.settings { indirect = true, size = { 96, 48 }, bounces = 256 }
  ml.camera { position = { 0, 1.2, 4 }, target = { 0, 1.2, 0 }, lens = "panorama" }
  ml.plane { size = 12, material = spec.matte(0.5) }
  ml.fog { size = 40, density = 0.15 }
  ml.spot_light { position = { 0, 3, 0 }, inner = 12, outer = 15, intensity = 600 }
  local image = ml.render {}
  ml.camera { lens = "pinhole" }
  for x = 24, 40 do near(spec.rgb(image, x, 18), spec.rgb(image, x + 1, 18), 0.1) end
end)

local MIRROR = { base_color = 1, metallic = 1, roughness = 0 }

spec.test("a mirror's beam is that of the lamp's image, and is counted once", function()
  ml.settings { indirect = true, size = 33, bounces = 1 }
  ml.camera { ortho_height = 3 }
  ml.fog { size = 5, density = 0.002 }
  ml.spot_light { position = { 0, 1, 0 }, direction = { 0, 1, 0 }, inner = 24.9, outer = 25.1, intensity = 1e4 }
  ml.box { position = { 0, 1.55, 0 }, size = { 2, 0.1, 2 }, material = MIRROR }
  -- The image is 2 m above the ray, so the integral of 1 / d² over the cone is its angle over 2.
  near(spec.centre() / (0.002 / (4 * pi) * 1e4 * math.rad(50) / 2), 1, 0.05)
  spec.within(spec.at(ml.render {}, { 1.35, 0, 0 }).x / spec.centre().x, 0, 0.03)
end)

spec.test("a narrow beam is mirrored however many lamps there are", function()
  ml.settings { indirect = true, size = 65, bounces = 1 }
  ml.camera { ortho_height = 3 }
  ml.fog { size = 5, density = 0.002 }
  ml.spot_light { position = { 0, 1, 0 }, direction = { 0, 1, 0 }, inner = 4.9, outer = 5.1, intensity = 1e5 }
  ml.box { position = { 0, 1.55, 0 }, size = { 200, 0.1, 200 }, material = MIRROR }
  for i = 1, 12 do ml.point_light { position = { i, 1, -20 }, intensity = 1e-3 } end
  near(spec.centre() / (0.002 / (4 * pi) * 1e5 * math.rad(10) / 2), 1, 0.1)
end)

spec.test("a glass ball gathers a beam at its focus", function()
  ml.settings { indirect = true, size = 65, bounces = 4 }
  ml.camera { ortho_height = 3 }
  ml.fog { size = 5, density = 0.002 }
  ml.spot_light { position = { -20, 0, 0 }, target = { 0, 0, 0 }, radius = 0.05, inner = 0.5, outer = 0.52, intensity = 1e6 }
  ml.sphere { position = { -0.5, 0, 0 }, radius = 0.6, material = { base_color = 1, transmission = 1, roughness = 0, ior = 1.5 } }
  local image, focus = ml.render {}, -0.5 + 0.6 * 1.5 / (2 * 0.5)
  local function across(x)
    local sum = 0
    for y = -10, 10 do sum = sum + spec.at(image, { x, y * 3 / 65, 0 }).x end
    return sum
  end
  near(across(focus) / across(-1.3), 0.96 * 0.96, 0.06)
  spec.within(spec.at(image, { focus, 0, 0 }).x / across(focus), 0.3, 1)
  spec.within(spec.at(image, { -1.3, 0, 0 }).x / across(-1.3), 0.1, 0.25)
end)

spec.test("a mirror's beam does not reach through a wall beside it", function()
  ml.settings { indirect = true, size = 33, bounces = 1 }
  ml.camera { position = { 1.51, 0, 3 }, target = { 1.51, 0, 0 }, ortho_height = 3 }
  ml.fog { size = 5, density = 0.05 }
  ml.box { size = { 0.002, 20, 20 }, material = spec.matte(0) }
  ml.spot_light { position = { -0.3, 2, 0 }, inner = 20, outer = 22, intensity = 100 }
  ml.sphere { position = { -0.3, -1, 0 }, radius = 0.29, material = MIRROR }
  near(mean() * 1e4, 0)
end)

spec.test("a beam that is thinner than the gaps between marched rays is unbroken", function()
  ml.settings { indirect = false, size = { 512, 320 }, samples = 4 }
  ml.camera { ortho_height = 3.2 }
  ml.fog { size = 6, density = 0.01 }
  ml.spot_light { position = { -2.5, -0.11, 0 }, target = { 0, 0, 0 }, inner = 0.2, outer = 0.22, intensity = 1e6 }
  local image, flux = ml.render {}, 1e6 * pi * math.rad(0.21) ^ 2
  for x = 100, 400, 3 do
    local sum = 0
    for y = 145, 175 do sum = sum + spec.rgb(image, x, y).x * 0.01 end
    near(sum / (flux * 0.01 / (4 * pi) * exp(-0.06)), 1, 0.3)
  end
end)

-- A roof at y = 1 covers x < 0, and the light comes from straight above. Thin fog scatters density × E / 4π from each metre.
for name, light in pairs {
  ["a sun in the map"] = function()
    local function pixel(_, v) return v > 63 / 64 and 1 / (pi * math.sin(pi / 64) ^ 2) or 0 end
    ml.environment { intensity = 1000, backdrop = false, map = ml.texture { size = { 128, 64 }, pixel = pixel } }
  end,
  ["a glowing thing"] = function() ml.sphere { position = { 0, 50, 0 }, radius = 0.5, material = spec.glowing(1e7 / pi) } end,
} do
  spec.test(name .. " casts a shaft in fog, with a sharp edge", function()
    ml.settings { indirect = true, size = 192, bounces = 0 }
    ml.camera { ortho_height = 6 }
    ml.fog { size = { 6, 6, 2 }, density = 0.002 }
    ml.box { position = { -5, 1, 0 }, size = { 10, 0.01, 10 }, material = spec.matte(0) }
    light()
    local image, lit = ml.render { view = "fog" }, 0.002 * 2 * 1000 / (4 * pi)
    near(spec.at(image, { 0.25, 0, 0 }) / lit, 1, 0.08)
    spec.within(spec.at(image, { -0.25, 0, 0 }).x / lit, 0, 0.05)
  end)
end

spec.test("a glowing thing's halo has the wisps that a lamp's has", function()
  ml.settings { indirect = true, size = 48, bounces = 0 }
  ml.camera { ortho_height = 4 }
  ml.fog { size = 4, density = 0.05, noise = 1, noise_size = 0.5 }
  local bulb = ml.sphere { position = { 0, 20, 0 }, radius = 0.5, material = spec.glowing(4000 / pi) }
  local image = ml.render { view = "fog" }
  bulb:remove()
  ml.point_light { position = { 0, 20, 0 }, intensity = 1000 }
  ml.settings { samples = 64 }
  local expected, sum, off = ml.render { view = "fog" }, 0, 0
  for i = 0, 48 * 48 - 1 do
    sum = sum + expected:pixel(i % 48, i // 48)
    off = off + math.abs(expected:pixel(i % 48, i // 48) - image:pixel(i % 48, i // 48))
  end
  spec.within(off / sum, 0, 0.12)
end)

spec.test("a lamp with a size lights a foggy room through a pane as it does through a hole", function()
  ml.settings { indirect = true, size = 32, bounces = 4 }
  ml.camera { position = { 0, 0.5, 1.5 }, target = { 0, 0.5, 0 }, fov = 20 }
  ml.fog { size = 3.9, density = 0.1 }
  ml.plane { size = 40, position = { 0, -1, 0 }, material = spec.matte(0.8) }
  ml.box { position = { -9, 1.5, 0 }, size = { 20, 0.01, 40 }, material = spec.matte(0) }
  ml.directional_light { softness = 3, intensity = 100 }
  local open = mean { view = "fog" }
  ml.box { position = { 11, 1.5, 0 }, size = { 20, 0.01, 40 }, material = { base_color = 1, transmission = 1, roughness = 0, ior = 1.01 } }
  near(mean { view = "fog" } / open.x, 1, 0.15)
end)

spec.test("a sun's narrow shaft has no grain", function()
  ml.settings { indirect = false, size = { 320, 200 }, samples = 4 }
  ml.camera { ortho_height = 1 }
  ml.fog { size = 5, density = 0.002 }
  for side = -1, 1, 2 do ml.box { position = { 0, 1, 5.15 * side }, size = { 10, 0.01, 10 }, material = spec.matte(0) } end
  ml.directional_light { intensity = 1e4, shadows = true }
  local image, lit, off = ml.render {}, 0.002 * 0.3 * 1e4 / (4 * pi), 0
  for i = 0, 1999 do off = off + math.abs(image:pixel(i * 7 % 320, i // 10) / lit - 1) / 2000 end
  spec.within(off, 0, 0.015)
end)

-- A ray that passes a small source at a distance b gathers the angle of its segment over b.
spec.test("a lampshade has a halo", function()
  ml.settings { indirect = true, size = 80, bounces = 1 }
  ml.camera { ortho_height = 4 }
  ml.fog { size = 4, density = 0.005 }
  ml.sphere { radius = 0.1, material = "lampshade" }
  ml.point_light { position = { 0, 0, 0 }, intensity = 20 }
  local image = ml.render { view = "fog" }
  local function strength(b) return spec.at(image, { b, 0, 0 }).x / (math.atan(2 / b) / b) end
  for _, b in ipairs { 0.4, 0.8 } do near(strength(b) / strength(1.6), 1, 0.15) end
end)

spec.run()
