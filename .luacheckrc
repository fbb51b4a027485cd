std = "lua54"
max_line_length = 140
globals = { "ml" }
exclude_files = { "assets/editor/moonlit.lua" }

-- These replace parts of the standard library on purpose.
for _, name in ipairs { "confine", "repeatable", "standard_library" } do
  files["scripts/lib/" .. name .. ".lua"] = { ignore = { "121", "122" } }
end
