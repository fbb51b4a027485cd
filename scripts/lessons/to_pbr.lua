-- From Blinn-Phong to GGX, one factor at a time. Each step is a short file in shaders/ beside this one.
local roughness = ml.param("roughness", 0.4, { min = 0.15, max = 1 })
local furnace = ml.param("furnace", false, { help = "Shows white metal in a white surround" })

ml.settings { background = furnace and 1 or "#1a1d24" }
ml.camera { position = { 0, 0, 22 }, fov = 15 }

if furnace then
  ml.text "A white metal should vanish in a white surround. Right of the wipe, light that bounces twice is lost."
  ml.settings { compare = { multiscatter = false } }
  ml.environment { color = 1 }
  for i, x in ipairs { -3.6, -1.2, 1.2, 3.6 } do
    local r = i % 2 == 1 and roughness or 1
    ml.sphere { label = ("roughness %.2g"):format(r), position = { x, 0, 0 }, material = { base_color = 1, metallic = 1, roughness = r } }
  end
  return
end

ml.text "Fresnel brightens the rim, Smith counts the facets that show at a slant, and GGX gives a long tail. Try furnace."
ml.directional_light { to_light = { -0.6, 0.7, 0.8 }, intensity = 2.5, ambient = 0.05 }
ml.directional_light { to_light = { 0.5, 0.25, -1 }, intensity = 3, color = "#a0c8ff" }
for i, step in ipairs { { "blinn_phong", "Blinn-Phong" }, { "fresnel", "+ Fresnel" }, { "smith", "+ Smith" }, { "ggx", "+ GGX" } } do
  ml.sphere {
    name = step[1], label = step[2], position = { 2.4 * i - 6, 0, 0 },
    material = { shader = "shaders/" .. step[1] .. ".glsl", base_color = "#a0342c", roughness = roughness },
  }
end
