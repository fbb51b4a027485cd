-- The three kinds of light.
local outer = ml.param("outer", 24, { min = 5, max = 45, help = "The spots' half angle" })
local sun = ml.param("directional", 0.5, { min = 0, max = 3 })

ml.text "Directional light is the same everywhere. A point light fades with distance. A spot adds a cone."
ml.settings { markers = true }
ml.camera { position = { 0, 7, 12.5 }, target = { 0, 0.5, 0 }, fov = 30 }
ml.plane { size = 60, material = { diffuse = 0.6, specular = 0.1, shininess = 30 } }

ml.directional_light { name = "directional", to_light = { 0.5, 1, -0.7 }, color = "#9db8ff",
  intensity = sun, ambient = 0.15, shadows = true }
ml.point_light { name = "point", position = { -4.4, 1.5, 0.9 }, kelvin = 2900, intensity = 5, shadows = true }
ml.spot_light { name = "hard", position = { 0, 3.4, 0.4 }, inner = outer, outer = outer, color = "#8affc0", intensity = 20, shadows = true }
ml.spot_light { name = "soft", position = { 4, 3.4, 0.4 }, inner = 0, outer = outer, color = "#ff9ad0", intensity = 34, shadows = true }

for i, label in ipairs { "point", "spot, inner = outer", "spot, inner = 0" } do
  ml.sphere { position = { 4 * i - 8, 0.45, -0.1 }, radius = 0.45, material = { diffuse = 0.8, shininess = 60 } }
  ml.group { label = label, position = { 4 * i - 8, 0, 2.3 } }
end
