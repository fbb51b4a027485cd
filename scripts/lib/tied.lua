-- Fields that read as tables, such as a map's options or a mesh's lists, write through, as vectors do.

local components = { x = 1, y = 2, z = 3, r = 1, g = 2, b = 3 }

---@param data table
---@param commit fun() # assigns the whole value to its field again
---@return table
local function tie(data, commit)
  ---@param key any
  ---@return any
  local function own(key) return type(data[1]) == "number" and components[key] or key end

  return setmetatable({}, {
    __metatable = "tied",
    __value = data, -- what the bindings read in its place
    __len = function() return #data end,
    __pairs = function() return pairs(data) end,
    __index = function(_, key)
      local member = data[own(key)]
      return type(member) == "table" and tie(member, commit) or member
    end,
    __newindex = function(_, key, value)
      local before = data[own(key)]
      data[own(key)] = value
      local accepted, message = pcall(commit)
      if accepted then return end
      data[own(key)] = before
      error(message, 0)
    end,
  })
end

---@param data table
---@param owner any
---@param field string
---@return table
return function(data, owner, field)
  return tie(data, function() owner[field] = data end)
end
