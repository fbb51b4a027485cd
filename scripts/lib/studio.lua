-- ml.studio: a seamless backdrop under three softboxes: a key, a fill and a rim light.

---@type ml, fun(): boolean
local ml, has_decided_on_indirect = ...

local defaults = { scale = 1, color = "#74767c", intensity = 1, shadows = true, softness = 12 }

---Fills the polygon of these corners by halving it. A fan would take rays far longer, since its triangles' boxes overlap.
---@param indices integer[]
---@param first integer
---@param last integer
local function fill_polygon(indices, first, last)
  if last - first < 2 then return end
  local middle = (first + last) // 2
  table.move({ first, last, middle }, 1, 3, #indices + 1, indices)
  fill_polygon(indices, first, middle)
  fill_polygon(indices, middle, last)
end

---A floor that curves up into a round wall, so that no edge shows from any side. Seen from outside, it is not drawn.
---@return ml.MeshFields
local function cove()
  local around, floor_radius, bend = 40, 9, 7
  local rings = {} -- radius, height, and the normal's tilt
  for step = 0, 8 do
    local tilt = step / 8 * math.pi / 2
    rings[#rings + 1] = { floor_radius + bend * math.sin(tilt), bend * (1 - math.cos(tilt)), tilt }
  end
  rings[#rings + 1] = { floor_radius + bend, 30, math.pi / 2 }
  local positions, normals, indices = {}, {}, {}
  for row, ring in ipairs(rings) do
    local lean = math.sin(ring[3])
    for column = 1, around do
      local x, z = math.cos(2 * math.pi * column / around), math.sin(2 * math.pi * column / around)
      positions[#positions + 1] = { ring[1] * x, ring[2], ring[1] * z }
      normals[#normals + 1] = { -lean * x, math.cos(ring[3]), -lean * z }
      if row > 1 then
        local a, b = (row - 1) * around + column, (row - 1) * around + column % around + 1
        table.move({ a - around, b, a, a - around, b - around, b }, 1, 6, #indices + 1, indices)
      end
    end
  end
  fill_polygon(indices, 1, around)
  return { positions = positions, normals = normals, indices = indices }
end

---@param options? ml.StudioOptions
---@return ml.Studio
function ml.studio(options)
  if type(options or {}) ~= "table" then error("ml.studio takes a table of options", 2) end
  local given = setmetatable({}, { __index = defaults })
  for name, value in pairs(options or {}) do
    if defaults[name] == nil and name ~= "floor" then
      error(("ml.studio has no field '%s'; expected one of scale, floor, color, intensity, shadows, softness"):format(name), 2)
    end
    given[name] = value
  end
  local scale, strength = given.scale, given.intensity
  local floor = given.floor or -scale
  local subject = ml.vec3(0, floor + scale, 0)

  if given.shadows and not has_decided_on_indirect() then ml.settings { indirect = true } end

  local backdrop = cove()
  backdrop.name, backdrop.position, backdrop.scale, backdrop.casts_shadow = "backdrop", { 0, floor, 0 }, scale, false
  backdrop.material = { name = "backdrop", shading = "lambert", diffuse = given.color, double_sided = false }
  ml.environment { map = "studio", intensity = 0.62 * strength, backdrop = false, shadows = given.shadows }

  ---@param fields ml.AreaLightFields with the position, size and intensity of a studio of scale 1
  ---@return ml.AreaLight
  local function softbox(fields)
    fields.position, fields.target = subject + ml.vec3(fields.position) * scale, subject
    fields.size = { fields.size[1] * scale, fields.size[2] * scale }
    fields.intensity = fields.intensity * strength * scale ^ 2
    return ml.area_light(fields)
  end

  local key_side = math.max(11.3 * math.tan(math.rad(given.softness)), 0.01)
  return {
    backdrop = ml.mesh(backdrop),
    key = softbox {
      name = "key", position = { -3, 4.6, 3.2 }, size = { key_side, key_side }, kelvin = 6200, intensity = 62, shadows = given.shadows,
    },
    fill = softbox { name = "fill", position = { 5.5, 1.6, 3.2 }, size = { 2.2, 2.6 }, kelvin = 7500, intensity = 6 },
    rim = softbox { name = "rim", position = { 3.2, 2.6, -4 }, size = { 0.6, 2.6 }, kelvin = 8000, intensity = 12 },
  }
end
