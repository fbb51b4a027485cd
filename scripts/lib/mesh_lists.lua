-- A mesh's lists read as copies that write through, as other fields do, yet mesh.positions[i] takes constant time.
--
-- All readings of a list share one copy of it, and a history of the items written since. Each knows how many writes
-- came before it, and passes over the later ones.

---@class ml.ListHost
---@field whole fun(mesh: any, field: string): table
---@field copiers table<table, fun(): table> # for each reading, what makes a plain table of it
---@field item fun(mesh: any, field: string, index: integer): any # nil past the end
---@field set_item fun(mesh: any, field: string, index: integer, value: any): integer # returns the list's serial

---@type ml.ListHost, function
local host, tie = ...

---@alias ml.Write { time: integer, value: any, earlier: ml.Write? }
---@alias ml.History { serial: integer, base: table, writes: table<integer, ml.Write>, time: integer }

setmetatable(host.copiers, { __mode = "k" })

---@type table<any, table<string, ml.History?>>
local histories = setmetatable({}, { __mode = "k" })

---A list that is assigned whole has another serial.
---@param mesh any
---@param field string
---@param serial integer
---@return ml.History
local function history_of(mesh, field, serial)
  local fields = histories[mesh] or {}
  local history = fields[field]
  if not history or history.serial ~= serial then
    history = { serial = serial, base = host.whole(mesh, field), writes = {}, time = 0 }
    histories[mesh], fields[field] = fields, history
  end
  return history
end

---A history ends once it is as long as its list, which bounds its memory and pays for the next copy.
---@param mesh any
---@param field string
---@param index integer
---@param value any
local function write(mesh, field, index, value)
  local serial, history = host.set_item(mesh, field, index, value), histories[mesh][field]
  if not history then return end
  history.time = history.time + 1
  history.writes[index] = { time = history.time, value = host.item(mesh, field, index), earlier = history.writes[index] }
  if history.serial ~= serial or history.time >= #history.base then histories[mesh][field] = nil end
end

---@param item any
---@return any
local function copy(item) return type(item) == "table" and table.move(item, 1, #item, 1, {}) or item end

---@param mesh any
---@param field string
---@param serial integer
---@return table
return function(mesh, field, serial)
  local history = history_of(mesh, field, serial)
  local time, own = history.time, {}

  ---@param index any
  ---@return any
  local function item_at(index)
    if own[index] ~= nil then return own[index] end
    local change = history.writes[index]
    while change and change.time > time do change = change.earlier end
    if change then return change.value end
    return history.base[index]
  end

  ---@param list table
  ---@param index integer
  ---@return integer?, any
  local function following(list, index)
    if index < #history.base then return index + 1, list[index + 1] end
  end

  local function whole_list()
    local whole = {}
    for i = 1, #history.base do whole[i] = item_at(i) end
    return whole
  end

  local list = {}
  host.copiers[list] = whole_list
  return setmetatable(list, {
    __metatable = "tied",
    __len = function() return #history.base end,
    __pairs = function(self) return following, self, 0 end,
    __value = true, -- the bindings ask its copier
    __index = function(_, index)
      local item = item_at(index)
      if type(item) ~= "table" then return item end
      own[index] = own[index] or copy(item)
      return tie(own[index], function()
        local present = host.item(mesh, field, index)
        return present, present
      end, function(changed) write(mesh, field, index, changed) end)
    end,
    __newindex = function(_, index, value)
      if value ~= nil and math.type(index) and host.item(mesh, field, index) ~= nil then
        write(mesh, field, index, value)
        own[index] = host.item(mesh, field, index)
        return
      end
      local whole = host.whole(mesh, field) -- its length changes
      whole[index] = value
      mesh[field] = whole
      history, time, own = { serial = 0, base = host.whole(mesh, field), writes = {}, time = 0 }, 0, {}
    end,
  })
end
