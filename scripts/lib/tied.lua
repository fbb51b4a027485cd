-- Fields that read as tables, such as a map's options or a camera's pose, write through, as vectors do.

local components = { x = 1, y = 2, z = 3, r = 1, g = 2, b = 3, fx = 1, fy = 2, cx = 3, cy = 4 }

---@type table<table, table>
local contents = setmetatable({}, { __mode = "k" })

---@param data table
---@param locate fun(): table, table # the field's present value, and the part of it that stands where `data` did
---@param commit fun(whole: table)
---@return table
local function tie(data, locate, commit)
  ---@param key any
  ---@return any
  local function own(key) return type(data[1]) == "number" and components[key] or key end

  local proxy = {}
  contents[proxy] = data
  return setmetatable(proxy, {
    __metatable = "tied",
    __value = data, -- what the bindings read in its place
    __len = function() return #data end,
    __pairs = function()
      local following, state, key = pairs(data)
      return function()
        key = following(state, key)
        if key ~= nil then return key, proxy[key] end
      end
    end,
    __index = function(_, key)
      local member = data[own(key)]
      if type(member) ~= "table" then return member end
      return tie(member, function()
        local whole, part = locate()
        return whole, part and part[own(key)]
      end, commit)
    end,
    __newindex = function(_, key, value)
      local whole, part = locate()
      if type(part) ~= "table" then error("the field no longer has the part that this table was read from", 2) end
      part[own(key)] = value
      commit(whole)
      data[own(key)] = value
    end,
  })
end

---@param data table
---@param owner any
---@param field string
---@return table
local function tie_field(data, owner, field)
  return tie(data, function()
    local whole = contents[owner[field]]
    return whole, whole
  end, function(whole) owner[field] = whole end)
end

return tie_field, tie
