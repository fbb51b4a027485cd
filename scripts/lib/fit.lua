-- One call of ml.fit: it sets the fields that the names mean, and renders, for the search in bind_fit.c.

---@type ml, function, ml.FitOptions
local ml, search, options = ...

---A thing's name may itself hold dots, so each one is tried as its end.
---@param name string
---@return any holder, string key
local function locate(name)
  for dot in name:gmatch("()%.") do
    local holder = ml.find(name:sub(1, dot - 1))
    if holder then
      for step in name:sub(dot + 1):gmatch("([^.]*)%.") do holder = holder[step] end
      return holder, name:match("[^.]*$")
    end
  end
  error(("nothing is called '%s'; a free name is THING.FIELD, unless you give render = function(values)"):format(name))
end

---@param values table<string, any>
---@return ml.Image
local function render_scene(values)
  for name, value in pairs(values) do
    local holder, key = locate(name)
    holder[key] = value
  end
  return ml.render { size = { options.target.width, options.target.height } }
end

if type(options.target) ~= "userdata" then error("ml.fit needs target = an image, as from ml.image or ml.render") end
if type(options.free) ~= "table" then error("ml.fit needs free = { NAME = { low, high }, ... }") end
if options.render ~= nil and type(options.render) ~= "function" then error("ml.fit's render must be a function") end

local free = {}
for name, bounds in pairs(options.free) do
  if not options.render then locate(tostring(name)) end -- a parameter is refused, since no script runs afresh here
  free[#free + 1] = { name = name, bounds = bounds }
end

local render = options.render or render_scene
local result = search(options.target, options.mask, free, render, options.render ~= nil)
render(result.values)
return result
