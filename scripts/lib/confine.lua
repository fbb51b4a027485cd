-- Closes the ways out that Lua's standard library offers, for a script that is run without --trust.

local error, plain_load, plain_setmetatable, rawget, type = error, load, setmetatable, rawget, type

---@param what string
---@return function
local function refusal(what)
  return function() error(what .. " needs --trust", 2) end
end

os.execute = refusal("os.execute starts a program, which")
io.popen = refusal("io.popen starts a program, which")
os.getenv = refusal("os.getenv reads the environment, which")
os.tmpname = refusal("os.tmpname makes a file outside the output folder, which")
io.tmpfile = refusal("io.tmpfile makes a file outside the output folder, which")
os.setlocale = refusal("os.setlocale changes the whole program, which")
package.loadlib = refusal("package.loadlib loads native code, which")
package.cpath, package.searchers[3], package.searchers[4] = "", nil, nil

for name in next, debug do
  if name ~= "traceback" then debug[name] = refusal("debug." .. name) end
end

---Lua does not verify bytecode, so a made-up chunk could do anything.
function load(chunk, name, _, ...) return plain_load(chunk, name, "t", ...) end

---A finalizer runs with hooks off, and at moments that no script chose.
function setmetatable(t, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then error("setting __gc needs --trust", 2) end
  return plain_setmetatable(t, metatable)
end

getmetatable(io.stderr).__metatable = "file" -- it has a __gc that could be replaced
