-- The views that both renderers have, and what must not reach them.
local spec = require "spec"
local test, near, centre, within = spec.test, spec.near, spec.centre, spec.within

for _, renderer in ipairs { "raster", "path" } do
  test("matte, gloss and emission are the light's parts, and irradiance is in lux: " .. renderer, function()
    ml.settings { renderer = renderer, paths = 1024, size = 1 }
    ml.camera { ortho_height = 0.01 }
    spec.wall { diffuse = 0.4, specular = 0.3, shininess = 20, emission = 0.05 }
    ml.directional_light { to_light = { 0, 0, 1 } }
    near(centre { view = "gloss" }, 0.3)
    ml.environment { intensity = 0.5 }
    near(centre { view = "matte" }, 0.4 * 1.5, 0.02)
    near(centre { view = "irradiance" }, 1.5 * math.pi, 0.02)
    near(centre { view = "matte" } + centre { view = "gloss" } + 0.05, centre())
  end)

  test("data views show the triangle, and pass over what is less than half there: " .. renderer, function()
    ml.settings { renderer = renderer }
    local far = ml.mesh { positions = { { -1, -1, 0 }, { 1, -1, 0 }, { 0, 1, 0 } }, normals = { { 1, 0, 1 }, { 1, 0, 1 }, { 1, 0, 1 } } }
    near(centre { view = "geometric_normal" }, { 0, 0, 1 })
    local pane, part = spec.wall { opacity = 0.01 }, centre { view = "part" }.x
    for opacity, seen in pairs { [0.01] = far, [0.49] = far, [0.51] = pane } do
      pane.material.opacity, pane.position.z = opacity, 1
      near(centre { view = "id" }, seen.id)
      assert(part > 0 and (centre { view = "part" }.x == part) == (seen == far))
    end
  end)
end

test("error is the rasteriser's light over the path tracer's, in stops", function()
  ml.settings { view = "error", paths = 4, ambient = 1 }
  ml.camera { ortho_height = 20 }
  spec.wall(spec.matte())
  local light = ml.directional_light { to_light = { 0, 0, 1 } }
  local image = ml.render {}
  near(spec.rgb(image), 1) -- the path tracer leaves out the ambient term
  near(spec.rgb(image, 0, 0), 0)
  near(spec.codes(image, 0, 0), 255)
  assert(spec.codes(image).x > spec.codes(image).z)
  light.intensity = 0
  near(centre(), 8)
  ml.settings { ambient = 0 }
  ml.plane { size = 8, position = { 9, 0, 9 }, rotation = { 90, 0, 0 }, material = spec.glowing(1) }
  near(centre { paths = 64 }, -8)
end)

test("a data view's picture holds no captions or markers", function()
  ml.settings { size = 64, view = "mask" }
  local ball = ml.sphere { radius = 0.3 }
  local clean = ml.image(ml.render {}:save "clean.png")
  ball.label = "ball"
  ml.point_light { position = { 0, 0.8, 0 } }
  assert(clean:max() == 1 and ml.image(ml.render { markers = true }:save "labelled.png"):diff(clean) == 0)
end)

test("what is not a number in a map does not reach the picture", function()
  local header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2, 3), }\n"
  local pixels = string.pack("<fff", 0 / 0, 0.5, -math.huge):rep(4)
  local file = spec.write("nan.npy", "\x93NUMPY\1\0" .. string.pack("<s2", header) .. pixels)
  spec.wall { shading = "unlit", diffuse_map = file }
  near(centre(), { 0, 0.5, 0 })
  near(centre { renderer = "path" }, { 0, 0.5, 0 })
end)

test("a uniform's initial value is read as GLSL reads it", function()
  spec.wall { shader = spec.write("initial.glsl", [[
    uniform int octal = 010, hex = 0x1F;
    uniform float whole = int(1.7);
    Lobes shade(Surface s, vec3 L) { return Lobes(vec3(octal, hex, whole), vec3(0.0)); }]]) }
  ml.directional_light { intensity = 1 }
  near(centre(), { 8, 31, 1 })
end)

for _, interpolation in ipairs { "fragment", "vertex" } do
  test("long loops lose no light, or the shader is named: " .. interpolation, function()
    spec.wall { interpolation = interpolation, shader = spec.write("loops.glsl", [[
      uniform int rounds = 130;
      Lobes shade(Surface s, vec3 L) {
        float sum = 0.0;
        for (int i = 0; i < rounds; i++) sum += abs(L.z + 1e-9 * sum) / float(rounds);
        return Lobes(vec3(sum), vec3(0.0));
      }]]) }
    for _ = 1, 1000 do ml.directional_light { to_light = { 0, 0, 1 }, intensity = 0.001 } end
    local drawn, result = pcall(centre)
    if drawn then within(result.x, 0.99, 1.01) else assert(result:find "loops.glsl", result) end
  end)
end

spec.run()
