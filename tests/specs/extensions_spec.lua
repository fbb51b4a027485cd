-- glTF's material extensions under one lamp, in both renderers. The formulas are written out again here, since the
-- renderers share theirs.
local spec = require "spec"
local test, near = spec.test, spec.near

-- Over a floor, whose u runs along X.
local V, L = ml.vec3(0.4, 0.6, 0.5):normalize(), ml.vec3(-0.7, 0.5, -0.2):normalize()
local H = (L + V):normalize()
local GRAZING = (1 - V:dot(H)) ^ 5
local BASE, ALPHA = 0.3, 0.16

local function check(fields, expected, to_light)
  to_light = to_light or L
  spec.clear()
  ml.camera { position = V, ortho_height = 0.1 }
  ml.plane { material = ml.material({ base_color = BASE, roughness = math.sqrt(ALPHA) }, fields) }
  ml.directional_light { to_light = to_light, intensity = 1 / math.abs(to_light.y) }
  for _, renderer in ipairs { "raster", "path" } do
    near(spec.centre { renderer = renderer, multiscatter = false, paths = 1, bounces = 0 }, expected, 0.005)
  end
end

local function ggx(along_x, along_z)
  local stretch = ml.vec3(along_x, 1, along_z)
  local distribution = 1 / (math.pi * along_x * along_z * (H / stretch):length() ^ 4)
  return distribution / 2 / (L.y * (V * stretch):length() + V.y * (L * stretch):length())
end

local function schlick(f0, weight) return (ml.vec3(f0) * (1 - GRAZING) + ml.vec3(GRAZING)) * (weight or 1) end

local function dielectric(fresnel)
  return ml.vec3((1 - math.max(fresnel.x, fresnel.y, fresnel.z)) * BASE / math.pi) + fresnel * ggx(ALPHA, ALPHA)
end

test("index of refraction, weight and tint", function()
  check({ ior = 2, specular_weight = 0.7, specular_tint = { 0.2, 1, 20 } }, dielectric(schlick({ 0.2 / 9, 1 / 9, 1 }, 0.7)))
end)

test("a clear coat dims the base and its glow", function()
  local coat = 0.9 * (0.04 + 0.96 * (1 - V.y) ^ 5)
  check({ clearcoat = 0.9, clearcoat_roughness = 0.5, emission = 2 },
        (dielectric(schlick(0.04)) + ml.vec3(2)) * (1 - coat) + ml.vec3(coat * ggx(0.25, 0.25)))
end)

test("anisotropy stretches along u, and turns", function()
  local wide = ALPHA + (1 - ALPHA) * 0.7 ^ 2
  check({ metallic = 1, anisotropy = 0.7 }, schlick(BASE) * ggx(wide, ALPHA))
  check({ metallic = 1, anisotropy = 0.7, anisotropy_rotation = 90 }, schlick(BASE) * ggx(ALPHA, wide))
end)

test("sheen is Estevez and Kulla's lobe", function()
  local alpha = 0.6 ^ 2
  local function between(at_one, at_zero) return at_one + (at_zero - at_one) * (1 - alpha) ^ 2 end
  local function fit(x)
    return between(21.5473, 25.3245) / (1 + between(3.82987, 3.32435) * x ^ between(0.19823, 0.16801)) +
           between(-1.9776, -1.27393) * x + between(-4.32054, -4.85967)
  end
  local function lambda(x) return math.exp(x < 0.5 and fit(x) or 2 * fit(0.5) - fit(1 - x)) end
  local low = ml.vec3(0.8, 0.3, 0.3):normalize()
  local distribution = (2 + 1 / alpha) * math.sqrt(1 - (low + V):normalize().y ^ 2) ^ (1 / alpha) / (2 * math.pi)
  check({ base_color = 0, specular_weight = 0, sheen = { 1, 0.5, 0 }, sheen_roughness = 0.6 },
        ml.vec3(1, 0.5, 0) * (distribution / (4 * V.y * low.y * (1 + lambda(V.y) + lambda(low.y)))), low)
end)

test("a thick film has no colours left, and reflects as two surfaces do", function()
  local inner_cosine = math.sqrt(1 - (1 - V.y ^ 2) / 2 ^ 2)
  local top, bottom = 1 / 9 + 8 / 9 * (1 - V.y) ^ 5, 1 / 49 + 48 / 49 * (1 - inner_cosine) ^ 5
  check({ iridescence = 1, iridescence_ior = 2, iridescence_thickness = 20000 },
        dielectric(ml.vec3(top + (1 - top) ^ 2 * bottom / (1 - top * bottom))))
end)

test("a quarter-wave film takes away green light's reflection, and a half-wave film leaves it", function()
  local wall = spec.wall { base_color = 0, roughness = 0.3, iridescence = 1, iridescence_ior = math.sqrt(1.5) }
  ml.directional_light { direction = { 0, 0, -1 } }
  local function green(waves)
    wall.material.iridescence_thickness = waves * 545 / math.sqrt(1.5)
    return spec.centre { multiscatter = false }.y
  end
  local bare = math.pi * 0.04 / (4 * math.pi * 0.09 ^ 2)
  near(green(0), bare, 0.01)
  assert(green(0.25) < 0.05 * bare and green(0.5) > 0.9 * bare)
end)

test("light from behind, through a leaf and through thin glass", function()
  local behind, entering = L * ml.vec3(1, -1, 1), 1 - schlick(0.04).x
  check({ translucency = 0.6, translucency_color = { 1, 0.5, 0 } }, ml.vec3(1, 0.5, 0) * (0.6 * entering / math.pi), behind)
  check({ transmission = 0.8, thin = true }, 0.8 * BASE * entering * ggx(ALPHA, ALPHA), behind)
end)

test("a light that is exactly opposite the viewer makes no highlight", function()
  for _, fields in ipairs { {}, { anisotropy = 0.5 }, { clearcoat = 1 } } do
    local _, _, specular = ml.material(fields):brdf { { { 1, 0, 0.1 }, { -1, 0, -0.1 } }, { { 1, 1e-12, 0.1 }, { -1, 0, -0.1 } } }
    near(specular[1] + specular[2], 0)
  end
end)

spec.run()
