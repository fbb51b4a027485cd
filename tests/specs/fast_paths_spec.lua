-- No fast path may change the picture.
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

for _, samples in ipairs { 1, 4, 16 } do
  test(("a picture that is drawn again only in part equals a whole one, with %d samples"):format(samples), function()
    local settings = ml.settings { size = { 150, 100 }, samples = samples, background = { 0.01, 7, 0.3 } }
    local camera = ml.camera { position = { 0, 2, 7 } }
    local floor, twin = ml.plane { size = 30, position = { 0, -1, 0 } }, ml.plane { size = 3, position = { 0, -1, 0 }, material = "ruby" }
    local ball, box = ml.sphere { position = { -2, 0, 0 } }, ml.box { position = { 2, 0, 1 }, rotation = { 20, 30, 0 }, material = "gold" }
    local pane = ml.box { position = { -1, 0, 2 }, size = { 2, 1, 0.1 } }
    local light = ml.point_light { position = { 2, 4, 3 }, intensity = 60, shadows = true }
    local fading = ml.texture { size = 8, pixel = function(u) return 1, 1, 1, u end }
    local changes = {
      function() ball.material.roughness = 0.2 end, function() box.material.diffuse = 0.1 end,
      function() twin.material.shading = "pbr" end, function() floor.material.base_color = 0.3 end,
      function() pane.material.opacity = 0.5 end, function() ball.material.base_color = "red" end, function() pane.material.opacity = 1 end,
      function() pane.material.diffuse_map = fading end, function() pane.material.alpha_cutoff = 0.8 end,
      function() ball.material.diffuse_map = "checker" end, function() ball.material, box.material = box.material, ball.material end,
      function() light.intensity = 30 end, function() ball.segments = 6 end, function() ball.casts_shadow = false end,
      function() settings.background = 0.2 end, function() settings.wireframe = true end, function() ball.material.emission = 0.2 end,
      function() settings.wireframe = false end, function() ml.environment { map = "sky", intensity = 1, backdrop = true } end,
      function() ball.material.diffuse = 0.9 end, function() ml.environment { backdrop = false } end,
      function() ml.environment { map = "studio" } end, function() camera.ortho_height = 6 end,
      function() ball.material.emission = 0.4 end, function() ball.position.y = 0.2 end, function() ball.material.opacity = 0 end,
    }
    local before = ml.render {}
    for i, change in ipairs(changes) do
      change()
      local after = ml.render {}
      ml.render { size = 3 } -- so that the next one is drawn whole
      local whole = ml.render {}
      assert(whole:diff(before) > 0 and whole:diff(after) == 0, ("change %d is off by %g"):format(i, whole:diff(after)))
      before = after
    end
  end)
end

spec.run()
