-- A map multiplies its field, texel by texel.
local lesson = dofile "lib/lesson.lua"
local glow = ml.param("emission", 1.5, { min = 0, max = 5 })

lesson.say "The specular map lets the steel shine but not the wood. The emission map glows without any light."
ml.settings { background = "#14161c" }
ml.camera { position = { 0, 2.2, 11 }, fov = 22 }

local crates = {
  { "diffuse_map", { specular = 0.6 } },
  { "+ specular_map", { specular_map = "crate_specular" } },
  { "+ emission_map", { specular_map = "crate_specular", emission_map = "crate_emission", emission = glow } },
}
local lamps = {}
for i, crate in ipairs(crates) do
  local material = ml.material({ diffuse_map = "crate", shininess = 40 }, crate[2])
  ml.box { name = "crate" .. i, label = crate[1], position = { 2.5 * i - 5, 0, 0 }, size = 1.6, rotation = { 0, -18, 0 },
    material = material }
  lamps[i] = ml.point_light { intensity = 9, range = 4.2 }
end
ml.directional_light { to_light = { 1, 2, 1 }, intensity = 0.8, ambient = 0.3, specular = 0 }

function ml.update(t)
  for i, lamp in ipairs(lamps) do
    lamp.position = { 3.2 * i - 7.6 + 0.7 * math.sin(t), 0.3, 2.6 }
  end
  local N = ml.vec3(-math.sin(math.rad(18)), 0, math.cos(math.rad(18))) -- of the middle crate's front
  local at = lesson.vectors(N * 0.8, N, lamps[2].position - N * 0.8)
  lesson.arrows(N * 0.8, 1.5, { N = N, L = at.L })
  lesson.formula {
    "colour = light × (diffuse_map × N·L + specular_map × (N·H)^40) + emission_map × emission",
    ("At the arrows: light × (diffuse_map × %.2f + specular_map × %.2f) + emission_map × %.2g"):format(
      lesson.cosine(N, at.L), lesson.cosine(N, at.H) ^ 40, glow),
  }
end
