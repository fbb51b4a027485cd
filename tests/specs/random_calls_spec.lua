-- Calls the API at random with wrong types, removed handles and failing callbacks. Anything may raise an error, but
-- nothing may crash, and under the sanitizers nothing may leak.
local spec = require "spec"

local fields = {}
for name in ([[name parent visible position rotation scale material radius segments size label positions indices normals uvs colors file fit
  lights direction to_light target kelvin range inner outer softness attenuation color intensity shading diffuse base_color
  metallic roughness
  shininess opacity alpha diffuse_map normal_map height_map uniforms shader interpolation extends up fov near far ortho_height view compare
  tonemap encoding materials x y pixel images labels min max step choices sweep width tube_radius height
  intrinsics pose calibrated_size matrix quaternion class free mask render text z fx nodes animations]]):gmatch "%S+" do
  fields[#fields + 1] = name
end
local methods = {
  "remove", "look_at", "bounds", "find", "frame", "project", "brdf", "dot", "normalize", "lerp", "pixel", "mean", "diff",
  "abs",
}
local functions = {
  "sphere", "box", "plane", "cone", "torus", "mesh", "model", "group", "point_light", "spot_light", "directional_light", "sun", "camera",
  "material", "vec3", "color", "hsv", "noise", "ease", "kelvin", "param", "set_param", "linspace", "texture", "sheet", "text",
  "find", "read_json", "read_csv", "files", "fit", "sphere_points", "key_down", "area_light", "line",
}

local function pick(list) return list[math.random(#list)] end

spec.test("random calls", function()
  local model = spec.write("triangle.obj", "o part\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
  local pool = { ml.camera(), ml.render {}, ml.model { file = model }, ml.material "gold" }
  local plain = {
    0, 1, -1, 0.5, 3, 7, 1e-300, 1e14, 1e300, 0 / 0, 1 / 0, math.mininteger, true, false, "", "gold", "red", "part", "%s%n",
    "a\0b", "flat", "none", model,
    { 1, 2, 3 }, { 0, 0, 0 }, { 0.5, 0.5 }, { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, {}, io.stdout, coroutine.create(print),
    function() error "inside" end, function() return 0.5 end,
  }
  local function value(depth)
    local kind = math.random(10)
    if kind <= 5 or depth > 2 then return pick(plain) end
    if kind <= 7 then return pick(pool) end
    local t = {}
    for i = 1, math.random(0, 3) do
      t[kind == 8 and i or pick(fields)] = value(depth + 1)
    end
    return t
  end
  local actions = {
    function() return ml[pick(functions)](value(0)) end,
    function() return ml[pick(functions)] { [pick(fields)] = value(1) } end,
    function() return ml[pick(functions)](value(1), value(1), value(1)) end,
    function() return pick(pool)[pick(fields)] end,
    function() pick(pool)[pick(fields)] = value(1) end,
    function() pick(pool)[pick(fields)] = value(1) end,
    function() return pick(pool)[pick(methods)](pick(pool), value(1), value(1)) end,
    function() pick(pool).positions[value(3)] = value(1) end,
    function() return pick(pool).positions[math.random(4)][math.random(4)] end,
    function() return tostring(pick(pool)) .. tostring(pick(pool) + value(1)) end,
  }
  local succeeded, refused = 0, 0
  for step = 1, 36000 do
    local ok, result = pcall(pick(actions))
    if ok and type(result) == "userdata" then pool[#pool < 60 and #pool + 1 or math.random(5, 60)] = result end
    succeeded, refused = succeeded + (ok and 1 or 0), refused + (ok and 0 or 1)
    if step % 3000 == 0 then
      ml.update = function() pick(actions)() end
      pcall(ml.render, { time = step })
      pcall(ml.probe, 4, 4)
      pcall(ml.render, { view = "id" })
      spec.clear()
      pool[3] = ml.model { file = model }
      collectgarbage()
    end
  end
  assert(succeeded > 1000 and refused > 1000, succeeded .. " succeeded")
end)

spec.run()
