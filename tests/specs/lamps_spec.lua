-- Lamps with a size or a pattern, the sky, and the camera's finish, in the rasteriser.
local spec = require "spec"
local test, near, centre, within = spec.test, spec.near, spec.centre, spec.within
local pi, N = math.pi, ml.vec3(0, 0, 1)

-- What a rectangle of 1 cd sends through `lobe` at the origin, summed over small patches. Its sides are whole vectors.
local function over_rectangle(middle, across, up, lobe)
  local sum, axis = 0, across:cross(up):normalize()
  for i = 0, 3599 do
    local point = middle + across * ((i % 60 + 0.5) / 60 - 0.5) + up * ((i // 60 + 0.5) / 60 - 0.5)
    local L = point:normalize()
    sum = sum + (L.z > 0 and lobe(L) * math.abs(L:dot(axis)) / point:dot(point) or 0)
  end
  return sum / 3600
end

local function lambert(L) return L.z / pi end

local own = spec.write("matte.glsl", "Lobes shade(Surface s, vec3 L) { return Lobes(vec3(max(dot(s.N, L), 0.0) / PI), vec3(0.0)); }")
for name, material in pairs { lambert = spec.matte(), ["an own shader"] = { shader = own } } do
  test("a rectangle, a disc and a ball give their closed forms under " .. name, function()
    spec.wall(material)
    local lamp = ml.area_light { position = N, direction = -N, size = { 4, 2 }, intensity = 8 }
    local function side(x, y) return x / math.sqrt(1 + x * x) * math.atan(y / math.sqrt(1 + x * x)) end
    near(centre(), 2 * (side(2, 1) + side(1, 2)) / pi, 0.005)
    lamp.shape, lamp.size = "disc", 3
    near(centre(), 8 / (1.5 ^ 2 + 1) / pi, 0.01)
    lamp.size = 1e-4
    near(centre(), 8 / pi)
    lamp.direction = N
    near(centre(), 0)
    ml.point_light { position = { 1, 0, 2 }, radius = 0.8, intensity = 5 }
    near(centre(), 2 / math.sqrt(5) / pi, 0.01)
  end)
end

test("only the part of a lamp above the horizon counts, and roll turns its width", function()
  spec.wall(spec.matte())
  local middle = ml.vec3(1, 0, 0.2)
  local lamp = ml.area_light { position = middle, direction = { -1, 0, 0 }, size = { 2, 1 }, intensity = 1 }
  near(centre(), over_rectangle(middle, N * 2, ml.vec3(0, 1, 0), lambert), 0.01)
  lamp.roll = 90
  near(centre(), over_rectangle(middle, N, ml.vec3(0, 2, 0), lambert), 0.01)
end)

test("a classic highlight is the mean of its formula over the lamp", function()
  local wall = spec.wall { shading = "blinn_phong", diffuse = 0, specular = 1 }
  local middle = ml.vec3(0.3, 0, 2)
  ml.area_light { position = middle, direction = -N, intensity = 10 }
  for _, shininess in ipairs { 5, 50, 200 } do
    wall.material.shininess = shininess
    local function highlight(L) return (L + N):normalize().z ^ shininess / pi end
    near(centre(), 10 * over_rectangle(middle, ml.vec3(1, 0, 0), ml.vec3(0, 1, 0), highlight), 0.15)
  end
end)

test("a mirror shows a lamp's luminance within its outline, and the camera does not see it", function()
  local mirror = spec.wall { base_color = 1, metallic = 1, roughness = 0 }
  ml.camera { ortho_height = 4.5 }
  local lamp = ml.area_light { position = N, direction = -N, size = { 3.5, 1.5 }, intensity = 21 }
  local image = ml.render {}
  near(spec.at(image, { 0, 0, 0 }), 4, 0.02)
  near(spec.at(image, { 1.5, 0.5, 0 }), 4, 0.05)
  within(spec.at(image, { 0, 1.5, 0 }).x, 0, 0.02)
  lamp:remove()
  ml.point_light { position = N * 2, radius = 1, intensity = 2 * pi }
  near(centre(), 2, 0.03)
  mirror.visible = false
  near(centre(), 0)
end)

test("an IES lamp gives its file's candela, and intensity scales the peak", function()
  local file = spec.write("oval.ies", "IESNA:LM-63-2002\nTILT=NONE\n1 -1 2 3 2 1 2 0 0 0\n1 1 10\n0 45 90\n0 90\n50 40 0\n50 10 0\n")
  spec.wall(spec.matte())
  ml.camera { ortho_height = 9 }
  local lamp = ml.ies_light { file = file, position = N, direction = -N }
  local image, aslant = ml.render {}, math.sqrt(0.5) / 2 / pi
  near(spec.rgb(image), 100 / pi, 0.005)
  near(spec.at(image, { -1, 0, 0 }), 80 * aslant, 0.01)
  near(spec.at(image, { 0, 1, 0 }), 20 * aslant, 0.01)
  lamp.intensity, lamp.roll = 10, 90
  near(spec.at(ml.render {}, { 1, 0, 0 }), 2 * aslant, 0.01)
end)

test("a gobo spans the outer cone, upright as the lamp sees it", function()
  spec.wall(spec.matte())
  ml.camera { ortho_height = 2.25 }
  ml.spot_light { position = N, direction = -N, inner = 44, outer = 45,
    gobo = ml.texture { size = 64, pixel = function(u, v) return u, v, 1 end } }
  local light = spec.at(ml.render {}, { 0.5, -0.25, 0 })
  near(light, ml.vec3(0.75, 0.375, 1) / (1 + 0.5 ^ 2 + 0.25 ^ 2) ^ 1.5, 0.01)
end)

test("hidden lights count towards no limit", function()
  spec.wall(spec.matte())
  for _ = 1, 4097 do ml.point_light { visible = false, shadows = true } end
  ml.point_light { position = N }
  near(centre(), 1)
end)

test("the sky follows the sun from day to night, and holds no disc", function()
  ml.environment { map = "sky", intensity = 1 }
  local sun = ml.sun { elevation = 60, azimuth = 0 }
  local function sky(x, y, z)
    ml.camera { position = { 0, 0, 0 }, target = { x, y, z }, fov = 2 }
    return centre()
  end
  local day = sky(0, 1, 1)
  assert(day.z > day.y and day.y > day.x)
  within(sky(0, math.sqrt(3), -1).y / day.y, 1, 100) -- the disc would be 10⁵ times as bright
  sun.intensity, sun.azimuth = 2 * pi, 90
  near(sky(-1, 1, 0), 2 * day, 0.01)
  sun.elevation = 0
  local sunset = sky(1, 0.03, 0)
  assert(sunset.x > sunset.z and sunset.x > sky(-1, 0.03, 0).x)
  sun.elevation = -20
  within(sky(-1, 1, 0).z, 0, day.z / 100)
end)

test("bloom moves its share of the light and keeps the sum, also in a corner", function()
  ml.camera { ortho_height = 32 }
  local dot = ml.box { size = 2, material = spec.glowing(0.9) }
  for _, place in ipairs { 0, 15 } do
    dot.position = { place, place, 0 }
    local image = ml.render { size = 32, bloom = 0.5, dither = true }
    local shown = ml.image(image:save "bloom.png")
    near(shown:mean() * 1024, 4 * 0.9, 0.04)
    within(shown:max(), 0.45, 0.75) -- half stays, and some of the glow falls back on it
    near(image:max(), 0.9)
  end
end)

test("bloom on a transparent picture leaves a dark object's outline as it is", function()
  ml.camera { ortho_height = 32 }
  ml.box { size = 8, material = spec.glowing(0) }
  local function saved(bloom) return ml.image(ml.render { size = 32, transparent = true, bloom = bloom }:save(bloom .. ".png")) end
  local shown = saved(0.5)
  assert(select(4, shown:pixel(12, 16)) == 1 and select(4, shown:pixel(11, 16)) == 0)
end)

test("a wipe leaves captions out of a picture that is all data", function()
  ml.camera { ortho_height = 32 }
  ml.text "a caption"
  local image = ml.render { size = 96, view = "mask", compare = { tonemap = "aces" } }
  assert(ml.image(image:save "wiped.png"):max() == 0)
end)

test("white balance shows light of its kelvin as grey, and is not in float files", function()
  spec.wall(spec.matte(0.215861)) -- code 128
  ml.point_light { position = N, kelvin = 3000 }
  local image = ml.render { white_balance = 3000 }
  near(spec.codes(image), 128, 0.008)
  assert(image:diff(ml.render {}) == 0 and spec.rgb(image).x > 2 * spec.rgb(image).z)
end)

test("a lens blurs an edge by its circle of confusion, and keeps the plane of focus sharp", function()
  ml.settings { size = { 40, 4 }, samples = 64 }
  local camera = ml.camera { intrinsics = { 60, 60, 20.5, 2 }, aperture = 1, focus = 1.5 }
  ml.plane { size = 8, rotation = { 90, 0, 0 }, position = { 4, 0, 0 }, material = spec.glowing(1) }
  local image, radius = ml.render {}, 60 * 0.5 * (1 / 1.5 - 1 / 3)
  for shift = -12, 12, 4 do
    local x = math.max(-1, math.min(shift / radius, 1))
    within(image:pixel(20 + shift, 2) - 0.5 - (math.asin(x) + x * math.sqrt(1 - x * x)) / pi, -0.04, 0.04)
  end
  camera.focus = nil
  image = ml.render {}
  near({ image:pixel(19, 2), image:pixel(20, 2), (image:pixel(21, 2)) }, { 0, 0.5, 1 })
end)

test("lamps among the objects, facing any way, leave every pixel a number", function()
  local function anywhere(size) return ml.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * size end
  local things = { ml.area_light { size = 2, shadows = true }, ml.area_light { shape = "disc" }, ml.spot_light { radius = 0.2 } }
  for i = 1, 6 do things[#things + 1] = i % 2 == 0 and ml.box {} or ml.sphere { segments = 16 } end
  ml.camera { position = { 0, 0, 7 } }
  for _ = 1, 12 do
    for i, thing in ipairs(things) do
      thing.position = anywhere(6)
      if i <= 3 then thing.direction = anywhere(1) end
    end
    local image = ml.render { size = 24 }
    for i = 0, 24 * 24 - 1 do spec.within(image:pixel(i % 24, i // 24), 0, 1e9) end
  end
end)

-- At twice the distance of focus, a point is spread over half the aperture there. Infinity has all of it.
test("a blurred bulb has no ring as wide as the backdrop's blur", function()
  ml.settings { size = 100, samples = 4 }
  ml.camera { position = { 0, 0, 0 }, target = { 0, 0, -1 }, fov = 2 * math.deg(math.atan(0.5)), aperture = 0.4, focus = 1 }
  ml.sphere { position = { 0, 0, -2 }, radius = 0.03, material = spec.glowing(100) }
  local image = ml.render {}
  assert(spec.rgb(image, 55, 50).x > 1)
  near(spec.rgb(image, 66, 50), 0)
end)

test("a small sun leaves no speck where a metal's outline meets its terminator", function()
  ml.settings { size = { 480, 270 }, samples = 4 }
  ml.camera { position = { 0, 1.6, 4.5 }, target = { 0, 0.35, 0 }, fov = 32 }
  ml.cylinder { position = { -0.6, 0.45, 0 }, radius = 0.25, height = 0.9, material = { metallic = 1, roughness = 0.08 } }
  ml.plane { size = 20, material = spec.matte(0) }
  ml.directional_light { direction = { 0.3, -1, 0.6 }, softness = 0.27, intensity = 0.7 }
  spec.within(ml.render { indirect = true }:max(), 0, 0.7)
end)

spec.run()
