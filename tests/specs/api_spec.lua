-- Fields, materials, vectors and the other parts of the API that need no picture.
local spec = require "spec"
local test, near, fails = spec.test, spec.near, spec.fails

test("a vector field reads as a copy that writes through", function()
  local lamp = ml.point_light { position = { 1, 2, 3 } }
  local before, loose = lamp.position, lamp.position:copy()
  lamp.position = { 7, 8, 9 }
  before.y, loose.z = 5, 0
  assert(before == ml.vec3(1, 5, 3) and lamp.position == ml.vec3(7, 5, 9))
  fails("finite", function() lamp.position.x = 1 / 0 end)
end)

test("a list field writes through, also by pairs and from an older reading", function()
  local mesh = ml.mesh { positions = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, indices = { 1, 2, 3 } }
  local older = mesh.positions
  for _, point in pairs(mesh.positions) do point[3] = 5 end
  older[2].x = 4
  local low, high = mesh:bounds()
  assert(low == ml.vec3(0, 0, 5) and high == ml.vec3(4, 1, 5))
  fails("indices", function() mesh.indices[1] = 9 end)
  assert(mesh.indices[1] == 1)
end)

test("framing the scene leaves out hidden children", function()
  ml.sphere()
  local group = ml.group()
  ml.sphere { parent = group }
  ml.sphere { parent = group, position = { 100, 0, 0 }, visible = false }
  ml.camera():frame(group)
  near(ml.camera().target, 0)
  ml.camera():frame()
  near(ml.camera().target, 0)
end)

test("vector algebra", function()
  local a = ml.vec3(1, 2, 2)
  assert(a + { 1, 1, 1 } == ml.vec3(2, 3, 3) and 2 * a - a == a and -a / 2 == ml.vec3(-0.5, -1, -1))
  assert(a:length() == 3 and a:dot(a) == 9 and ml.vec3(1, 0, 0):cross { 0, 1, 0 } == ml.vec3(0, 0, 1))
  near(a:normalize():lerp(ml.vec3(), 0.25), a / 4)
end)

test("colours", function()
  near(ml.color "#808080", 0.215861)
  near(ml.color "#f0f", ml.color "Magenta")
  near(ml.hsv(120), { 0, 1, 0 })
  near(ml.hsv(30, 1, 1), { 1, 0.214041, 0 })
  fails("did you mean 'orange'", ml.color, "ornage")
  fails('"#ff8000"', ml.material, { base_color = { 255, 128, 0 } })
end)

test("a refused assignment changes nothing", function()
  local camera = ml.camera()
  fails("fov", ml.camera, { position = { 9, 9, 9 }, fov = 500 })
  fails("near", ml.camera, { position = { 9, 9, 9 }, near = 2, far = 1 })
  assert(camera.position == ml.vec3(0, 0, 3) and camera.near == nil)
end)

test("mistakes name their cause", function()
  fails("did you mean 'radius'", ml.sphere, { raduis = 1 })
  fails("did you mean 'sphere'", function() return ml.spere end)
  fails("did you mean 'update'", function() ml.updaet = print end)
  fails("did you mean 'lambert'", ml.material, { shading = "lambart" })
  fails("direction", ml.directional_light, { position = { 1, 1, 1 } })
  fails("colon", function() ml.sphere().remove() end)
  fails("whole number", ml.sphere, { segments = 8.5 })
  fails("got nil", function() ml.sphere().radius = nil end)
  fails("indices[3]", ml.mesh, { positions = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, indices = { 1, 2, 4 } })
  local loop = {}
  loop.material = loop
  fails("holds itself", ml.sphere, loop)
end)

test("the tree: transforms, bounds, removal", function()
  local arm = ml.group { position = { 1, 0, 0 }, rotation = { 0, 0, 90 }, scale = 2 }
  local hand = ml.box { parent = arm, position = { 1, 0, 0 }, size = { 1, 2, 3 } }
  local low, high = arm:bounds()
  near(low, { -1, 1, -3 })
  near(high, { 3, 3, 3 })
  fails("descendants", function() arm.parent = hand end)
  assert(hand.parent == arm)
  arm:remove()
  fails("removed", function() return hand.position end)
  near(ml.cone { position = { 0, 0, 1 } }:look_at { 5, 0, 1 }.rotation, { 0, 90, 0 })
end)

test("frame fits a thing into the picture, and project finds it", function()
  local camera = ml.camera():frame(ml.box { position = { 10, 0, 0 }, size = 4 })
  near({ camera:project { 10, 0, 0 } }, { 4.5, 4.5, camera.position.z })
  local x, y = camera:project { 12, 2, 2 }
  assert(x > 8 and x < 9 and y > 0 and y < 1)
end)

test("twins, and what follows until it is set", function()
  local m = ml.material { diffuse = { 1, 0.5, 0 }, shininess = 30 }
  assert(m.shading == "blinn_phong" and m.base_color == m.diffuse and m.ambient == m.diffuse)
  near(m.roughness, 0.5)
  m.metallic, m.roughness = 0.5, 0
  near(m.specular, { 0.75, 0.5, 0.25 })
  assert(m.shininess == 1e4 and m.shading == "blinn_phong")
  m.ambient, m.base_color, m.roughness = 0.1, 0.3, 1
  assert(m.ambient == ml.vec3(0.1) and m.diffuse == ml.vec3(0.3) and m.shininess == 1)
  assert(ml.material().shading == "pbr" and ml.material { diffuse = 1, metallic = 0 }.shading == "pbr")
end)

test("presets", function()
  assert(#ml.presets "classic" == 25 and #ml.presets() > 28)
  near(ml.material "Polished-Bronze".specular, { 0.774597, 0.458561, 0.200621 }, 1e-9)
  near(ml.material "gold".base_color, { 1, 0.773, 0.307 }, 1e-9)
  assert(ml.material("gold", { metallic = 1 }).shading == "pbr" and ml.material("gold", { roughness = 1 }).shading == "blinn_phong")
  assert(ml.material("gold", { metallic = 1, shading = "phong" }).shading == "phong")
  assert(ml.material "rubber".name == "rubber" and ml.material "emerald".description:find "翡翠")
end)

test("each use of a name is a material of its own", function()
  local a, b = ml.sphere { material = "jade" }, ml.sphere { material = "jade" }
  local c, bare, other = ml.sphere { material = a.material }, ml.sphere(), ml.sphere()
  a.material.opacity, bare.material.opacity = 0.5, 0.25
  assert(b.material.opacity == 1 and c.material.opacity == 0.5 and other.material.opacity == 1)
end)

test("a file that names itself extends the preset", function()
  local material = ml.material(spec.write("gold.json5", "{ extends: 'gold', opacity: 0.5 }"))
  assert(material.opacity == 0.5 and material.shininess == 51.2)
end)

test("a Wavefront library", function()
  local path = spec.write("a.mtl", "newmtl one\r\nKd 0,5 0,25 0\r\nTr 1\r\n\r\nnewmtl two b\r\nKs 1 1 1\r\nNs 20\r\nd 0.5\r\n")
  near(ml.material(path .. ":one").ambient, { 0.5, 0.25, 0 })
  assert(ml.material(path .. ":one").opacity == 1 and ml.material(path .. ":two b").shininess == 20)
  fails("did you mean 'one'", ml.material, path .. ":onr")
end)

test("pairs has an order, and allows clearing on the way", function()
  local t, seen = { 10, 20, [-1] = 0, [1.5] = 0, b = 0, a = 0, B = 0 }, {}
  for key in pairs(t) do
    seen[#seen + 1], t.a = key, nil
  end
  assert(table.concat(seen, " ") == "-1 1 1.5 2 B b")
end)

test("parameters", function()
  assert(math.type(ml.param("whole", 2.0)) == "integer" and ml.param("place", { 1, 2, 3 }) == ml.vec3(1, 2, 3))
  assert(math.type(ml.geomspace(1, 1000, 4)[3]) == "integer" and ml.linspace(0, 1, 11)[4] == 0.3)
  fails("at most 1", ml.param, "high", 2, { max = 1 })
  fails("sweep[2]", ml.param, "swept", "a", { choices = { "a" }, sweep = { "a", "b" } })
  fails("did you mean 'sweep'", ml.param, "typo", 1, { sweeep = { 1 } })
end)

test("ml.render calls ml.update once, and its settings do not stay", function()
  local calls = {}
  function ml.update(t, dt) calls[#calls + 1] = t .. "/" .. dt end
  ml.render { time = 2 }
  ml.render {}
  assert(ml.render { time = 2.5, size = { 3, 2 } }.width == 3 and ml.settings().size.x == 9)
  assert(table.concat(calls, " ") == "2.0/2.0 2.5/0.5")
  function ml.update() ml.render {} end
  fails("inside ml.update", ml.render, { time = 3 })
end)

test("data files", function()
  local rows = ml.read_csv(spec.write("a.csv", "\239\187\191name;size\r\nMüller;1,5\r\n"))
  assert(#rows == 1 and rows[1].name == "Müller" and rows[1].size == 1.5)
  assert(ml.read_json(spec.write("a.json5", "{ list: [1, 'two'] }")).list[2] == "two")
end)

spec.run()
