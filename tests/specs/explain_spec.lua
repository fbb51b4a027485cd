-- The probe, and the faults that it traces.
local spec = require "spec"
local test, near = spec.test, spec.near

local function sum_of(probe)
  local sum = ml.vec3(probe.emission) + probe.environment + (probe.behind or 0)
  for _, light in ipairs(probe.lights) do
    sum = sum + light.ambient + light.diffuse + light.specular
  end
  return sum
end

test("the probe adds up to the pixel under every shading and interpolation", function()
  ml.settings { size = 40, ambient = 0.02, background = 0.3 }
  ml.environment { intensity = 0.2 }
  local ball = ml.sphere { name = "ball",
    material = { diffuse_map = "bricks", normal_map = "bricks_normal", emission = 0.01, metallic = 0.3 } }
  ml.box { size = 0.3, position = { 1, 1, 2 } }
  ml.point_light { position = { -1, 0, 3 }, range = 5, ambient = 0.1 }
  ml.spot_light { position = { 2, 2, 3 }, target = { 0, 0, 0 }, intensity = 20, shadows = true }
  for _, case in ipairs { { "pbr", "fragment", 1 }, { "phong", "vertex", 1 }, { "cook_torrance", "flat", 1 },
    { "lambert", "fragment", 0.6 } } do
    ball.material.shading, ball.material.interpolation, ball.material.opacity = table.unpack(case)
    local image = ml.render {}
    for _, pixel in ipairs { { 20, 20 }, { 25, 15 }, { 11, 26 }, { 0, 39 } } do
      local probe = ml.probe(table.unpack(pixel))
      near(sum_of(probe), spec.rgb(image, table.unpack(pixel)), 0.005)
      near(probe.radiance, spec.rgb(image, table.unpack(pixel)), 0.005)
      assert(probe.object == (pixel[1] > 0 and "ball" or nil))
    end
  end
end)

test("the probe gives each factor", function()
  spec.wall { name = "paint", base_color = 0.5, roughness = 0.5 }
  ml.point_light { name = "lamp", position = { 0, 0, 2 }, range = 4 }
  local probe = ml.probe(4, 4)
  local light = probe.lights[1]
  assert(probe.material == "paint" and light.name == "lamp")
  near({ light.distance, light.n_dot_l, light.falloff }, { 2, 1, (15 / 16) ^ 2 / 4 })
  near({ light.d, light.vis, light.f[1] }, { 16 / math.pi, 0.25, 0.04 })
  near(spec.centre { view = "brdf_d" }, 16 / math.pi)
  near(spec.centre { view = "brdf_vis" }, 0.25)
  near(spec.centre { view = "brdf_f" }, 0.04)
end)

local stages = {
  no_encode = "encoded", double_encode = "encoded", no_decode = "linear_texel", double_decode = "linear_texel", flipped_v = "stored_texel",
  decode_data = "lit", no_normal_matrix = "lit", unnormalized_normals = "lit", unclamped_cosine = "lit", specular_leak = "lit",
  mixed_spaces = "lit", no_normal_unpack = "lit", flipped_green = "lit", roughness_not_squared = "lit", constant_f0 = "lit",
}
for fault, stage in pairs(stages) do
  test(fault .. " first shows at " .. stage .. ", and leaves no trace", function()
    ml.settings { size = 40 }
    local material = { diffuse_map = "uv_grid", normal_map = "bricks_normal", metallic = 0.5, roughness = 0.7 }
    if fault == "unnormalized_normals" then material.normal_map = nil end
    ml.sphere { segments = 8, scale = { 1, 0.7, 1 }, material = material }
    ml.point_light { position = { 1, 2, 3 }, intensity = 20 }
    ml.directional_light { to_light = { 1, 0, -0.6 } }
    local healthy = ml.render {}
    assert(ml.probe(17, 15).first_divergence == nil)
    ml.settings { fault = fault }
    assert(ml.probe(17, 15).first_divergence == stage, ml.probe(17, 15).first_divergence)
    assert(spec.codes(ml.render {}, 17, 15) ~= spec.codes(healthy, 17, 15) or ml.render {}:diff(healthy) > 1e-4)
    ml.settings().fault = nil
    assert(ml.render {}:diff(healthy) == 0)
  end)
end

test("absolute_positions rounds to a float's grid", function()
  ml.camera { position = { 1e6, 0, 3 }, target = { 1e6, 0, 0 } }
  ml.plane { rotation = { 0, 0, 90 }, position = { 1e6 + 0.04, 0, 0 } }
  local healthy = spec.rgb(ml.render { view = "depth" }, 5, 4)
  near(spec.rgb(ml.render { view = "depth", fault = "absolute_positions" }, 5, 4), healthy * 0.0625 / 0.04, 0.01)
end)

spec.run()
