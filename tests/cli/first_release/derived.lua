local level = ml.param("level", 0.5, { sweep = { 0.2, 0.4 } })
local glow = ml.param("glow", 2 * level)
ml.settings { size = { 4, 4 }, samples = 1 }
ml.box { size = { 9, 9, 1 }, material = { shading = "unlit", base_color = { level, glow, 0 } } }
