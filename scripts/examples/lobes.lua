-- Two materials' BRDFs against each other, in the plane of the light, from their real shaders.
local first = ml.param("first", "white_plastic", { help = "A preset or a material file" })
local second = ml.param("second", "porcelain")
local incidence = ml.param("incidence", 45, { min = 0, max = 85, help = "The light's angle from the normal" })

ml.settings { background = "#14161c" }
ml.camera { position = { 0, 0.55, 5 }, target = { 0, 0.55, 0 }, ortho_height = 1.5 }

---@param degrees number
---@param radius number
---@return ml.Vec3
local function polar(degrees, radius) return ml.vec3(math.sin(math.rad(degrees)), math.cos(math.rad(degrees)), 0) * radius end

---@param points ml.Vec3[]
---@param color string
---@param z number
local function line(points, color, z)
  local corners = {}
  for i = 2, #points do
    local a, b = points[i - 1], points[i]
    local side = (b - a):cross({ 0, 0, 1 }):normalize() * 0.003
    table.move({ a - side, a + side, b + side, a - side, b + side, b - side }, 1, 6, #corners + 1, corners)
  end
  ml.mesh { positions = corners, position = { 0, 0, z }, material = { shading = "unlit", base_color = color } }
end

-- The radius is logarithmic, from 0.01 to 100 per steradian.
local angles, directions = ml.linspace(-89.5, 89.5, 717), {}
for i, angle in ipairs(angles) do
  local light, viewer = polar(-incidence, 1), polar(angle, 1)
  directions[i] = { { light.x, 0, light.y }, { viewer.x, 0, viewer.y } }
end

---@param radius_at fun(index: integer): number
---@return ml.Vec3[]
local function curve(radius_at)
  local points = {}
  for i, angle in ipairs(angles) do
    points[i] = polar(angle, radius_at(i))
  end
  return points
end

for decade = 1, 4 do
  line(curve(function() return decade / 4 end), "#343a48", 0)
  ml.group { label = ("%g /sr"):format(10 ^ (decade - 2)), position = { decade / 4, 0, 0 } }
end
line({ polar(-90, 1.05), polar(90, 1.05) }, "#8b93a3", 0.1)
line({ ml.vec3(), polar(-incidence, 1.05) }, "#ffe9a8", 0.2)

for i, plot in ipairs { { first, "#ff8a5c", "orange" }, { second, "#5cb8ff", "blue" } } do
  local values = ml.material(plot[1]):brdf(directions)
  line(curve(function(k) return math.max(math.log(values[k]:dot { 0.2126, 0.7152, 0.0722 } + 1e-9, 10) + 2, 0) / 4 end),
    plot[2], 0.2 + i / 10)
  ml.text(plot[3] .. ": " .. plot[1])
end
