-- Pixels against the formulas of docs/shading.md.
local spec = require "spec"
local test, near, centre = spec.test, spec.near, spec.centre
local pi, N = math.pi, ml.vec3(0, 0, 1)

local function classic(shading, m, L, V)
  local reflected = N * (2 * N:dot(L)) - L
  local x = shading == "phong" and math.max(reflected:dot(V), 0) or N:dot((L + V):normalize())
  return (m.diffuse * N:dot(L) + (shading == "lambert" and 0 or m.specular * x ^ m.shininess)) / pi
end

local function physical(shading, m, L, V)
  local H = (L + V):normalize()
  local nl, nv, a2, w = N:dot(L), N:dot(V), m.roughness ^ 4, (1 - V:dot(H)) ^ 5
  local F0 = ml.vec3(0.04):lerp(m.base_color, m.metallic)
  local F, D = F0 + (1 - F0) * w, a2 / (pi * (N:dot(H) ^ 2 * (a2 - 1) + 1) ^ 2)
  local visibility, Fd = 0.5 / (nl * math.sqrt(nv * nv * (1 - a2) + a2) + nv * math.sqrt(nl * nl * (1 - a2) + a2)), 0.04 + 0.96 * w
  if shading == "cook_torrance" then
    local k = (m.roughness + 1) ^ 2 / 8
    visibility, Fd = 0.25 / ((nl * (1 - k) + k) * (nv * (1 - k) + k)), F
  end
  return (m.base_color * (1 - m.metallic) * (1 - Fd) / pi + F * D * visibility) * nl
end

local function random_direction() return ml.vec3(2 * math.random() - 1, 2 * math.random() - 1, 0.2 + math.random()):normalize() end
local function random_color() return ml.vec3(math.random(), math.random(), math.random()) end

for _, shading in ipairs { "lambert", "phong", "blinn_phong", "cook_torrance", "pbr" } do
  test(shading .. " follows its formula for random materials and directions", function()
    ml.settings { multiscatter = false }
    local wall, light = spec.wall(), ml.directional_light { intensity = 1 }
    for _ = 1, 25 do
      local L, V = random_direction(), random_direction()
      local m = ml.material {
        shading = shading, diffuse = random_color(), specular = random_color(), shininess = 1 + 60 * math.random(),
        base_color = random_color(), metallic = math.random(), roughness = 0.15 + 0.85 * math.random(),
      }
      wall.material, light.to_light, ml.camera().position = m, L, V * 3
      local expected = ((shading == "pbr" or shading == "cook_torrance") and physical or classic)(shading, m, L, V)
      near(centre(), expected)
      near(m:brdf({ { L, V } })[1] * L.z, expected)
      light.to_light = -L
      near(centre(), 0)
    end
  end)
end

test("the glTF BRDF has its published values", function()
  ml.settings { multiscatter = false }
  local s, c = math.sin(pi / 3), math.cos(pi / 3)
  local grey = ml.material { base_color = 0.5, roughness = 0.5 }:brdf { { N, N }, { { s, 0, c }, { -s, 0, c } } }
  near(grey[1], 0.203718, 1e-4)
  near(grey[2], 0.475167, 1e-4)
  near(ml.material { base_color = 1, metallic = 1, roughness = 1 }:brdf({ { N, N } })[1], 1 / (4 * pi), 1e-4)
end)

test("multiple scattering multiplies the lobe by K", function()
  near(ml.material { base_color = 1, metallic = 1, roughness = 1 }:brdf({ { N, N } })[1], 1 / (4 * pi) / 0.307, 0.01)
end)

test("falloff, range and absorption", function()
  spec.wall { shading = "lambert", diffuse = 1 }
  local lamp = ml.point_light { position = { 0, 0, 2 } }
  near(centre(), 1 / 4)
  lamp.attenuation = { 1, 0.5, 0.25 }
  near(centre(), 1 / 3)
  lamp.range = 3
  near(centre(), (1 - (2 / 3) ^ 4) ^ 2 / 3)
  lamp.range, lamp.absorption = nil, 0.5
  near(centre(), math.exp(-1) / 3)
end)

test("the three edges of a cone", function()
  spec.wall { shading = "lambert", diffuse = 1 }
  local off = math.rad(25)
  local spot = ml.spot_light { position = { 0, 0, 1 }, direction = { math.sin(off), 0, -math.cos(off) } }
  local t = (math.cos(off) - math.cos(math.rad(30))) / (math.cos(math.rad(20)) - math.cos(math.rad(30)))
  for edge, cone in pairs { smooth = t * t * (3 - 2 * t), linear = t, squared = t * t } do
    spot.edge = edge
    near(centre(), cone)
  end
  spot.inner, spot.outer = 25.1, 25.1
  near(centre(), 1)
  spot.outer = 24.9
  near(centre(), 0)
end)

test("the terms add up, each with its weight", function()
  spec.wall { ambient = 0.5, diffuse = 0.4, specular = 0.3, emission = 0.05 }
  ml.directional_light { direction = -N, ambient = 0.2, diffuse = 0.5, specular = { 1, 0, 0 } }
  ml.settings { ambient = 0.1, background = 1 }
  near(centre { view = "ambient" }, 0.5 * 0.3)
  near(centre { view = "diffuse" }, 0.2)
  near(centre { view = "specular" }, { 0.3, 0, 0 })
  near(centre(), { 0.7, 0.4, 0.4 })
  near(centre { view = "terms" }, { 0.15, 0.2, 0.3 * 0.2126 })
end)

test("vertex light blends the corners, and flat light is the centre's", function()
  local corners = { ml.vec3(-2, -1, 0), ml.vec3(2, -1, 0), ml.vec3(0, 2, 0) }
  ml.mesh { positions = corners, material = { shading = "lambert", diffuse = 1 } }
  local lamp = ml.point_light { position = { 0.5, 0, 1 } }
  local function lit(point) return 1 / (lamp.position - point):length() ^ 3 end
  near(centre { interpolation = "vertex" }, (lit(corners[1]) + lit(corners[2]) + lit(corners[3])) / 3)
  near(spec.rgb(ml.render { interpolation = "flat" }, 3, 5), lit(ml.vec3()))
  lamp.position, ml.camera().position = { 0.5, 0, -1 }, { 0, 0, -3 }
  near(centre { interpolation = "vertex" }, (lit(corners[1]) + lit(corners[2]) + lit(corners[3])) / 3)
end)

test("a white ball of any roughness vanishes in a white environment", function()
  local ball = ml.sphere { material = { base_color = 1 } }
  ml.settings { background = 1 }
  for _, map in ipairs { false, ml.texture { size = 4, pixel = function() return 1 end } } do
    ml.environment { intensity = 1 }.map = map or nil
    for i = 0, 7 do
      ball.material.roughness, ball.material.metallic = i // 2 / 3, i % 2
      local image = ml.render {}
      near({ image:max() }, 1)
      near({ image:mean() }, 1)
    end
  end
end)

test("a map's directions, its irradiance and its rotation", function()
  -- The half of the sky towards +Z, where u is above a half, is bright.
  local environment = ml.environment { intensity = 1,
    map = ml.texture { size = { 64, 32 }, pixel = function(u) return u > 0.5 and 2 or 0 end } }
  local wall = spec.wall { shading = "lambert", diffuse = 0.5 }
  near(centre(), 1, 0.01)
  environment.rotation = 60
  near(centre(), (1 + math.cos(pi / 3)) / 2, 0.01)
  wall.material = { base_color = 1, metallic = 1, roughness = 0 }
  near(centre(), 2, 0.01)
  wall.visible, environment.rotation = false, 180
  near(centre(), 2)
end)

test("the sun reddens and dims as it sinks, and sets", function()
  spec.wall { shading = "lambert", diffuse = 1 }
  local sun = ml.sun { elevation = 60, azimuth = 180 }
  local high = centre() / math.cos(math.rad(60))
  sun.elevation = 4
  local low = centre()
  assert(high.x > 0.95 and low.x < high.x and low.z / low.x < 0.5 * high.z / high.x)
  sun.elevation = -2
  near(centre(), 0)
end)

test("an own shader gets the light, and may replace the ambient term", function()
  local file = spec.write("own.glsl", [[
uniform vec3 tint = vec3(1.0, 0.5, 0.25);
uniform float gain;
Lobes shade(Surface s, vec3 L) { return Lobes(gain * tint / PI, vec3(0.0)); }
vec3 ambient(Surface s) { return vec3(s.uv, 0.0); }
]])
  local wall = spec.wall { shader = file, uniforms = { gain = 0.2 } }
  ml.point_light { position = { 0, 0, -2 } } -- behind the wall
  near(centre(), ml.vec3(1, 0.5, 0.25) * 0.05 + { 0.5, 0.5, 0 })
  wall.material.uniforms.tint = { 0, 0, 4 }
  near(centre { view = "diffuse" }, { 0, 0, 0.2 })
  spec.fails("did you mean 'gain'", function() wall.material.uniforms.gian = 1 end)
end)

-- Its normals turn from -60° to 60° across a fifth of a pixel. Their mean cosine is asinh(t) / t, where t is tan 60°.
test("a bevel that is thinner than a pixel is shaded by its own normals", function()
  local x, y, t = math.sin(pi / 3), math.cos(pi / 3), math.tan(pi / 3)
  ml.camera { ortho_height = 1 }
  ml.mesh {
    positions = { { -0.2, -1, 0 }, { -0.194, -1, 0 }, { 0.337, 1, 0 }, { 0.343, 1, 0 } }, indices = { 1, 2, 3, 3, 2, 4 },
    normals = { { -x, 0, y }, { x, 0, y }, { -x, 0, y }, { x, 0, y } }, material = spec.matte(),
  }
  ml.directional_light { to_light = N, intensity = pi }
  ml.settings { size = 32, samples = 4 }
  near(ml.render {}:mean() / ml.render { view = "coverage" }:mean(), math.log(t + 2) / t, 0.1)
end)

spec.run()
