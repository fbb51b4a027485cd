-- Arrangements that a fast path or a fitted bound could get wrong.
local spec = require "spec"
local test, near, centre = spec.test, spec.near, spec.centre

test("the colour under clear texels does not bleed into a cut-out's edge", function()
  local function stripe(u) return u < 0.5 and 1 or 0 end
  local stripes = ml.texture { size = 8, pixel = function(u) return stripe(u), stripe(u), stripe(u), stripe(u) end }
  spec.wall { shading = "unlit", alpha = "blend", diffuse_map = stripes, uv_scale = 512 }
  near(centre { background = 1 }, 1, 0.01)
end)

test("a room seen from inside keeps its nearest wall", function()
  ml.box { size = { 100, 100, 6.2 } }
  ml.camera { target = { 0, 0, 4 } }
  near(centre { view = "depth" }, 0.1)
end)

test("a closed room keeps the sun out", function()
  ml.box { size = 10 }
  ml.directional_light { direction = { 0.2, -0.3, -1 }, shadows = true }
  near(centre {}, 0)
end)

test("panes blend from the back, in whichever order they were made", function()
  for _, order in ipairs { { 0, 1 }, { 1, 0 } } do
    spec.clear()
    for _, z in ipairs(order) do
      spec.wall { shading = "unlit", base_color = { z, 1 - z, 0 }, opacity = 0.5 }.position = { 0, 0, z }
    end
    near(centre {}, { 0.5, 0.25, 0 })
  end
end)

test("shapes made after empty groups keep their own meshes", function()
  ml.group()
  ml.group()
  ml.plane { position = { 0, -1, 0 } }
  ml.sphere()
  near(centre { view = "depth" }, 2, 0.005)
end)

spec.run()
