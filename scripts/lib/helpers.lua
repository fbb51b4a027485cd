-- Small functions of `ml` that need no C.

---@type ml
local ml = ...

---@param encoded number
---@return number
local function srgb_decode(encoded)
  return encoded <= 0.04045 and encoded / 12.92 or ((encoded + 0.055) / 1.055) ^ 2.4
end

---@param value any
---@param name string
local function check_number(value, name)
  if type(value) ~= "number" or value ~= value then error(name .. " must be a number, got " .. tostring(value), 3) end
end

---@param hue number
---@param saturation? number
---@param value? number
---@return ml.Vec3
function ml.hsv(hue, saturation, value)
  saturation, value = saturation or 1, value or 1
  check_number(hue, "hue")
  check_number(saturation, "saturation")
  check_number(value, "value")
  if saturation < 0 or saturation > 1 or value < 0 then error("saturation and value run from 0 to 1", 2) end
  ---@param offset integer
  ---@return number
  local function channel(offset)
    local sixth = (offset + hue / 60) % 6
    return srgb_decode(value * (1 - saturation * math.max(0, math.min(sixth, 4 - sixth, 1))))
  end
  return ml.vec3(channel(5), channel(3), channel(1))
end

---@type table<string, fun(t: number): number>
local curves = {
  smooth = function(t) return t * t * (3 - 2 * t) end,
  linear = function(t) return t end,
  ["in"] = function(t) return t * t end,
  out = function(t) return t * (2 - t) end,
}

---@param t number
---@param curve? string
---@return number
function ml.ease(t, curve)
  check_number(t, "t")
  local shape = curves[curve or "smooth"]
  if not shape then error("unknown curve '" .. tostring(curve) .. "'; expected one of smooth, linear, in, out", 2) end
  return shape(math.max(0, math.min(t, 1)))
end

---Bands of equal height have equal area on a sphere, so an even height and an even turn make an even direction.
---@param height number
---@param turn number
---@return ml.Vec3
local function on_sphere(height, turn)
  local radius = math.sqrt(1 - height * height)
  return ml.vec3(radius * math.sin(turn), height, radius * math.cos(turn))
end

---A Fibonacci lattice: each point turns by the golden angle from the one before.
---@param count integer
---@param hemisphere? boolean
---@return ml.Vec3[]
function ml.sphere_points(count, hemisphere)
  check_number(count, "count")
  if count < 1 or count > 1000000 or count % 1 ~= 0 then
    error("the count must be a whole number from 1 to the limit of 1000000, got " .. count, 2)
  end
  local points, golden_angle = {}, math.pi * (3 - math.sqrt(5))
  for i = 1, count do
    points[i] = on_sphere(1 - (hemisphere and 1 or 2) * (i - 0.5) / count, (i - 1) * golden_angle)
  end
  return points
end

---@return ml.Vec3
function ml.random_direction() return on_sphere(2 * math.random() - 1, 2 * math.pi * math.random()) end

---Three even angles would crowd the orientations where the middle one is near a right angle; its sine must be even.
---@return ml.Vec3
function ml.random_rotation()
  return ml.vec3(360 * math.random() - 180, math.deg(math.asin(2 * math.random() - 1)), 360 * math.random() - 180)
end
