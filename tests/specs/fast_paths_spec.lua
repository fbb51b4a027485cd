-- No fast path may change the picture. Those that keep work for the next one are in tests/unit/test_relight.c.
local spec = require "spec"
local test = spec.test

local function random_place(size) return ml.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * size end

local function scatter_lights(count, range)
  for i = 1, count do
    local light = i % 3 == 0 and ml.spot_light or ml.point_light
    light { position = random_place(12), range = i % 50 > 0 and range * (0.2 + math.random()) or nil,
      color = ml.hsv(i * 37), intensity = 20 / count }
  end
end

local function same_without(setting)
  local fast, plain = ml.render {}, ml.render { [setting] = false }
  assert(fast:mean() > 1e-4, "the scene is dark")
  assert(fast:diff(plain) <= 1e-5 * fast:max(), fast:diff(plain))
end

for _, case in ipairs { { 8, 6 }, { 150, 3 }, { 900, 2 }, { 4096, 1.5 }, { 1000, 500 } } do
  test(("light culling, with %d lights of range %g"):format(case[1], case[2]), function()
    ml.settings { size = { 130, 70 } }
    ml.plane { size = 30, position = { 0, -1, 0 } }
    ml.sphere { position = { 1, 0, -2 } }
    scatter_lights(case[1], case[2])
    same_without "light_culling"
    ml.camera { position = { 3, 4, 5 }, ortho_height = 9 }
    same_without "light_culling"
  end)
end

test("light culling, under an own shader that takes derivatives", function()
  ml.settings { size = 96 }
  spec.wall { shader = spec.write("edges.glsl", [[
    Lobes shade(Surface s, vec3 L) { return Lobes(vec3(fwidth(dot(s.N, L))), vec3(0.0)); }]]) }
  for i = 0, 15 do ml.point_light { position = { i % 4 * 0.6 - 0.9, i // 4 * 0.6 - 0.9, 0.1 + i / 50 }, range = 0.5 } end
  same_without "light_culling"
end)

test("none of 4096 lights is dropped", function()
  spec.wall { shading = "lambert", diffuse = 1 }
  for i = 1, 4096 do
    ml.point_light { position = { 0, 0, 1 }, intensity = math.pi / 4096, range = i % 2 == 0 and 1000 or nil }
  end
  spec.near(spec.centre(), 1)
  spec.near(spec.centre { view = "light_count" }, 4096)
  ml.point_light {}
  spec.fails("4096", ml.render)
end)

for _, materials in ipairs { 5, 700 } do
  test(("instancing, frustum and back-face culling, with %d materials"):format(materials), function()
    ml.settings { size = { 120, 90 } }
    ml.directional_light { direction = { -1, -2, -1 }, shadows = true, ambient = 0.1 }
    for i = 1, 700 do
      local shape = ({ ml.box, ml.sphere, ml.torus, ml.cone, ml.plane })[i % 5 + 1]
      shape {
        position = random_place(14), rotation = random_place(360), scale = (random_place(0.4) + 0.1) * (shape == ml.plane and 0.2 or 1),
        segments = shape ~= ml.box and shape ~= ml.plane and 12 or nil,
        material = { base_color = ml.hsv(i % materials * 0.5), opacity = i % 70 == 0 and 0.5 or 1 },
      }
    end
    same_without "object_culling"
    same_without "instancing"
    same_without "relighting"
  end)
end

test("a cached shadow map follows whatever changes it", function()
  ml.settings { size = 48 }
  ml.camera { position = { 0, 4, 4 } }
  ml.plane { position = { 0, -1, 0 } }
  local ball, light = ml.sphere { radius = 0.6 }, ml.spot_light { position = { 2, 4, 0 }, target = { 0, 0, 0 },
    intensity = 50, shadows = true }
  local changes = {
    function() ball.position.x = 0.3 end, function() ball.segments = 5 end, function() light.position.z = 1 end,
    function() ball.material.opacity = 0.5 end, function() ball.material.opacity = 0.3 end, function() ball.casts_shadow = false end,
  }
  local before = ml.render { view = "shadow" }
  for i, change in ipairs(changes) do
    change()
    local after = ml.render { view = "shadow" }
    ml.render { size = { 1700, 1 } } -- larger maps, which empties the cache
    assert(after:diff(before) > 0 and after:diff(ml.render { view = "shadow" }) == 0, i)
    before = after
  end
end)

spec.run()
