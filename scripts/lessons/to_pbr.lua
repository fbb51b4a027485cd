-- From Blinn-Phong to GGX, one factor at a time. Each step is a short file in shaders/ beside this one.
local lesson = dofile "lib/lesson.lua"
local roughness = ml.param("roughness", 0.4, { min = 0.15, max = 1 })
local furnace = ml.param("furnace", false, { help = "Shows white metal in a white surround" })

ml.settings { background = furnace and 1 or "#1a1d24" }
ml.camera { position = { 0, 0, 22 }, fov = 15 }

if furnace then
  lesson.say "A white metal should vanish in a white surround. Right of the wipe, light that bounces twice is lost."
  ml.settings { compare = { multiscatter = false } }
  ml.environment { color = 1 }
  for i, x in ipairs { -3.6, -1.2, 1.2, 3.6 } do
    local r = i % 2 == 1 and roughness or 1
    ml.sphere { label = ("roughness %.2g"):format(r), position = { x, 0, 0 }, material = { base_color = 1, metallic = 1, roughness = r } }
  end
  lesson.formula { "reflected = single bounces + the energy that they miss = 1 on the left; on the right, only the first term" }
  return
end

lesson.say "Fresnel brightens the rim, Smith counts the facets that show at a slant, and GGX gives a long tail. Try furnace."
lesson.say "Right-click a ball to move the point. The arrow keys move the light."
local light = ml.directional_light { to_light = { -0.6, 0.7, 0.8 }, intensity = 2.5, ambient = 0.05 }
ml.directional_light { to_light = { 0.5, 0.25, -1 }, intensity = 3, color = "#a0c8ff" }
for i, step in ipairs { { "blinn_phong", "Blinn-Phong" }, { "fresnel", "+ Fresnel" }, { "smith", "+ Smith" }, { "ggx", "+ GGX" } } do
  ml.sphere {
    name = step[1], label = step[2], position = { 2.4 * i - 6, 0, 0 },
    material = { shader = "shaders/" .. step[1] .. ".glsl", base_color = "#a0342c", roughness = roughness },
  }
end

lesson.steer(light)
lesson.follow_clicks(".", "ggx", { 3.05, 0.25, 0.8 })

function ml.update()
  local _, point, N = lesson.on_ball()
  local at = lesson.vectors(point, N, light.to_light)
  local nl, nv, nh, vh = lesson.cosine(N, at.L), math.abs(N:dot(at.V)), lesson.cosine(N, at.H), lesson.cosine(at.V, at.H)
  local a2 = roughness ^ 4
  local D = a2 / (math.pi * (nh ^ 2 * (a2 - 1) + 1) ^ 2)
  local F = 0.04 + 0.96 * (1 - vh) ^ 5
  local visibility = 0.5 / (nl * math.sqrt(nv ^ 2 * (1 - a2) + a2) + nv * math.sqrt(nl ^ 2 * (1 - a2) + a2))
  lesson.arrows(point, 1.3, { N = N, L = at.L, V = at.V, H = at.H })
  lesson.formula {
    ("Fresnel: F = 0.04 + 0.96 × (1 − V·H)⁵ = %.4f, with V·H = %.3f"):format(F, vh),
    ("Smith: visibility = %.3f, with N·L = %.3f and N·V = %.3f"):format(visibility, nl, nv),
    ("GGX: D = α² / (π ((N·H)² (α² − 1) + 1)²) = %.3f, with α = roughness² = %.3f and N·H = %.3f"):format(D, roughness ^ 2, nh),
    ("specular = D × F × visibility × N·L = %.4f"):format(D * F * visibility * nl),
  }
end
