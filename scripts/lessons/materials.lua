-- The classic presets, and recipes of your own.
local lesson = dofile "lib/lesson.lua"
local names = ml.presets "classic"
local chosen = ml.param("preset", "jade", { choices = names })
local stops = ml.param("shininess_stops", 0, { min = -4, max = 4, step = 0.5, help = "Each doubles the shininess" })
local green = ml.param("green_light", false)

ml.settings { background = { 0.13, 0.14, 0.17 }, encoding = "none" } -- the table was made for unencoded output
ml.camera { position = { 0, 0, 40 }, ortho_height = 11.5 }
ml.directional_light { to_light = { -0.5, 0.7, 1 }, ambient = 0.6, intensity = 2.6, color = green and "lime" or 1 }

-- There are too many balls for the usual labels, which keep a readable size however small the picture is.
---@param ball ml.Sphere
---@param text string
local function label(ball, text)
  ml.text(text, ball.position - { 0, ball.radius + 0.28, 0 }, { size = math.max(0.8 * lesson.text_size(), 1) })
end

for i, name in ipairs(names) do
  local column, row = (i - 1) % 5, (i - 1) // 5
  label(ml.sphere { position = { 2.6 * column - 8.7, 4.3 - 1.75 * row, 0 }, radius = 0.6, material = name }, i .. " " .. name)
end

local big = ml.sphere { name = "chosen", position = { 6.6, 2.2, 0 }, radius = 2, material = chosen }
big.material.shininess = big.material.shininess * 2 ^ stops
big.label = ("%s, shininess %.3g"):format(chosen, big.material.shininess)

local recipes = {
  { "matte", { diffuse = { 0.7, 0.45, 0.3 }, ambient = 0.1, specular = 0 } },
  { "plastic", { diffuse = { 0.1, 0.3, 0.8 }, ambient = 0.05, specular = 0.7, shininess = 90 } }, -- a white highlight
  { "metal", { diffuse = { 0.25, 0.17, 0.04 }, specular = { 1, 0.77, 0.3 }, shininess = 24 } }, -- a coloured one
  { "old wall", { diffuse_map = "bricks", ambient = 0.3, specular = 0.05, shininess = 3 } },
  { "red", { diffuse = { 0.8, 0, 0 }, ambient = { 0.2, 0, 0 }, specular = 0 } },
}
for i, recipe in ipairs(recipes) do
  label(ml.sphere { name = recipe[1], position = { 1.4 * i + 2.4, -2.7, 0 }, radius = 0.58, material = recipe[2] }, recipe[1])
end

lesson.say "Type a preset's number, 1 to 25. Up and down change its shininess. Under green_light, red turns black."

---@param color ml.Color
---@return string
local function rgb(color)
  local numbers = ml.color(color)
  return ("(%.2f, %.2f, %.2f)"):format(numbers.r, numbers.g, numbers.b)
end

local m = big.material
lesson.formula {
  "colour = ambient + diffuse × N·L + specular × (N·H)^shininess",
  ("%s = %s + %s × N·L + %s × (N·H)^%.3g"):format(chosen, rgb(m.ambient), rgb(m.diffuse), rgb(m.specular), m.shininess),
}

---@param key string
function ml.keypressed(key)
  if key == "up" or key == "down" then ml.set_param("shininess_stops", stops + (key == "up" and 0.5 or -0.5)) end
  local digit = tonumber(key)
  if not digit then return end
  local number = 10 * (ml.state.first_digit or 0) + digit -- a second digit, if that makes a preset
  if not names[number] then number = digit end
  ml.state.first_digit = number == digit and digit or nil
  ml.set_param("preset", names[number] or chosen)
end
