-- Cameras, lists, images, tables and random numbers as data sets use them, and advice for other tools' habits.
local spec = require "spec"
local test, near, fails = spec.test, spec.near, spec.fails

test("intrinsics place a point by the manifest's formula, and can always be read", function()
  ml.settings { size = { 80, 60 } }
  local camera = ml.camera { fov = 90 }
  near({ camera.intrinsics.fx, camera.intrinsics.cx, camera.intrinsics[4] }, { 30, 40, 30 })
  camera.intrinsics = { fx = 100, fy = 120, cx = 31, cy = 35 }
  near({ camera:project { 0.3, 0.6, 0 } }, { 31 + 100 * 0.3 / 3, 35 - 120 * 0.6 / 3, 3 })
  camera.calibrated_size = { 160, 120 }
  near({ camera:project { 0.3, 0.6, 0 } }, { 41 / 2, 11 / 2, 3 })
  camera.calibrated_size, camera.fov = nil, 90
  near(camera.intrinsics.fy, 30)
  fails("fy", function() camera.intrinsics = { 1, 0, 1, 1 } end)
end)

test("framing centres a thing in a picture whose axis is off centre", function()
  ml.settings { size = { 80, 60 } }
  local x, y = ml.camera { intrinsics = { 100, 100, 10, 50 } }:frame(ml.sphere {}):project { 0, 0, 0 }
  near({ x, y, 0 }, { 40, 30, 0 })
end)

test("a pose reads back, and one of another convention is refused", function()
  local camera = ml.camera { pose = { { 0, 0, 1, 5 }, { 0, 1, 0, 2 }, { -1, 0, 0, 0 }, { 0, 0, 0, 1 } } }
  near(camera.position, { 5, 2, 0 })
  near(camera.target, { 0, 2, 0 })
  camera.pose[2][4] = 3
  near({ camera.pose[1][3], camera.pose[3][1], camera.position.y }, { 1, -1, 3 })
  fails("transposed", ml.camera, { pose = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 1, 2, 3, 1 } } })
  fails("mirrors", ml.camera, { pose = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, -1, 0 } } })
  fails("scales", ml.camera, { pose = { { 2, 0, 0, 0 }, { 0, 2, 0, 0 }, { 0, 0, 2, 0 } } })
end)

test("an older reading of a mesh's list stays as it was, however many writes follow", function()
  local mesh = ml.mesh { positions = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } } }
  local readings = {}
  for round = 1, 9 do
    readings[round] = mesh.positions
    mesh.positions[2].z = round
  end
  for round, reading in ipairs(readings) do assert(reading[2][3] == round - 1 and #reading == 3) end
  assert(select(2, mesh:bounds()).z == 9)
  mesh.positions = readings[3]
  assert(mesh.positions[2].z == 2 and readings[9][2].z == 8 and mesh.positions[4] == nil)
  fails("positions[1]", function() mesh.positions[1] = "here" end)
end)

test("an item of a large mesh is read and written without copying the list", function()
  local points = {}
  for i = 1, 3000 do points[i] = { i, i % 3, 0 } end
  local mesh = ml.mesh { positions = points }
  assert(mesh.positions[1].x == 1)
  collectgarbage "stop"
  local before = collectgarbage "count"
  for i = 1, 100 do mesh.positions[i].z = mesh.positions[i].x end
  local kilobytes = collectgarbage "count" - before
  collectgarbage "restart"
  assert(kilobytes < 1000, "one copy takes 300") -- and each of the 200 readings would make one
end)

test("images add, multiply and differ within a mask", function()
  local ramp = ml.texture { size = { 2, 1 }, pixel = function(u) return u, 1, 2 end }
  local right = ml.texture { size = { 2, 1 }, pixel = function(u) return u > 0.5 and 1 or 0 end }
  near(spec.rgb((ramp + 1) * ramp / 2, 0, 0), { 1.25 * 0.25 / 2, 1, 3 })
  near(spec.rgb((ml.vec3(0, 3, 1) - ramp):abs(), 1, 0), { 0.75, 2, 1 })
  near(spec.rgb(-ramp, 1, 0), { -0.75, -1, -2 })
  near(ramp:diff(0 * ramp, right), math.sqrt((0.75 ^ 2 + 1 + 4) / 3))
  fails("differ in size", function() return ramp + ml.render {} end)
end)

test("the floats that are made of an 8-bit image count as its memory, so a loop over files lets go of them", function()
  local path = ml.texture { size = 256, pixel = function() return 0.5 end }:save "grey.png"
  local probes = setmetatable({}, { __mode = "k" })
  local ballast = ("x"):rep(16 << 20) -- the collector next runs when as much again has been made
  collectgarbage()
  for _ = 1, 40 do -- 0.2 MB of codes and 0.8 MB of floats each
    local image = ml.image(path)
    probes[image] = image:mean()
  end
  local alive = 0
  for _ in next, probes do alive = alive + 1 end
  assert(alive < 40 and #ballast > 0, alive)
end)

test("a column of a table is numbers only if all of it is", function()
  local path = spec.write("ids.csv", ",group,model,long,count,zip\n0,02691156,1e5832,12345678901234567,1,12\n1,3001627,12e3,1,2.5,34\n")
  local row = ml.read_csv(path, { text = { "zip" } })[2]
  assert(row.group == "3001627" and row.model == "12e3" and row.long == "1" and row.count == 2.5 and row.zip == "34")
  fails("did you mean 'zip'", ml.read_csv, path, { text = { "zap" } })
end)

-- Over the sphere, each component has a mean of 0 and a mean square of 1/3.
local function check_even(directions, tolerance)
  local sum, squares = ml.vec3(0), ml.vec3(0)
  for _, direction in ipairs(directions) do sum, squares = sum + direction, squares + direction * direction end
  assert((sum / #directions):length() < tolerance)
  near(squares / #directions, 1 / 3, 1.5 * tolerance)
end

test("points, directions and rotations are even", function()
  check_even(ml.sphere_points(200), 0.005)
  for _, point in ipairs(ml.sphere_points(9, true)) do assert(point.y > 0) end
  local directions, turned, holder = {}, {}, ml.group {}
  local tip = ml.group { parent = holder, position = { 1, 0, 0 } }
  for i = 1, 4000 do
    holder.rotation = ml.random_rotation()
    directions[i], turned[i] = ml.random_direction(), tip:bounds()
  end
  check_even(directions, 0.04)
  check_even(turned, 0.04)
end)

test("vectors may name their numbers, and a rotation may be a quaternion", function()
  local box = ml.box { position = { x = 1, y = 2, z = 3 }, rotation = { quaternion = { 0, 0, 1, 1 } } }
  near(box.position + { x = 1, y = 0, z = 0 }, { 2, 2, 3 })
  near(box.rotation, { 0, 0, 90 })
  near(ml.param("named", { x = 4, y = 5, z = 6 }), { 4, 5, 6 })
  fails("three numbers", ml.box, { position = { x = 1, y = 2 } })
end)

test("other tools' words get advice that spelling would not give", function()
  fails("ml.settings { ambient", function() return ml.AmbientLight end)
  fails("'outer'", ml.spot_light, { angle = 20 })
  fails("'casts_shadow'", ml.box, { castShadow = true })
  fails("'shadows'", ml.point_light, { castShadow = true })
  fails("ml.update", function() ml.draw = print end)
  fails("'left'", ml.key_down, "ArrowLeft")
  fails("'w'", ml.key_down, "KeyW")
  assert(not ml.key_down "kp5" and not ml.key_down "f12" and not ml.key_down "ä")
  for _, hex in ipairs { 0xffffff, 0xff0000, 0x00ff00, 0x0000ff } do fails(("#%06x"):format(hex), ml.point_light, { color = hex }) end
  near(spec.rgb(ml.texture { size = 1, pixel = function() return 0xff end }), 255)
  near(ml.material { emission = 250000 }.emission, 250000)
end)

spec.run()
