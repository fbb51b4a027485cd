-- Glass bends the light that enters it, and mirrors the rest.
local lesson = dofile "lib/lesson.lua"
local ior = ml.param("ior", 1.5, { min = 1, max = 2.4, help = "Water is 1.33, glass 1.5 and diamond 2.4" })
local angle = ml.param("angle", 45, { min = 0, max = 70, help = "Between the eye's ray and the slab's normal, in degrees" })

lesson.say "Light bends towards the normal on its way in, and back on its way out, so the slab shifts the stripe sideways."
lesson.say "The ball is a lens. The rasteriser only estimates this from the picture behind; press T for the truth."
ml.settings { tonemap = "neutral" }
ml.camera { position = { 0, 0, 12 }, ortho_height = 6 }
ml.environment { map = "studio", intensity = 0.8, backdrop = false }

ml.plane {
  name = "wall", position = { 0, 0, -2 }, rotation = { 90, 0, 0 }, size = 24,
  material = { shading = "unlit", base_color = "#56607a", diffuse_map = "checker", uv_scale = 5 },
}
ml.box { name = "stripe", position = { 0, 0, -1.99 }, size = { 0.12, 24, 0.01 }, material = { shading = "unlit", base_color = "red" } }
local glass = ml.material { base_color = 1, roughness = 0, transmission = 1, ior = ior }
local thickness = 0.6
ml.box { name = "slab", size = { 3, 2.4, thickness }, rotation = { 0, angle, 0 }, material = glass }
ml.sphere { name = "ball", position = { 3.4, 0, 0 }, radius = 1.1, material = glass }

local incident = math.rad(angle)
local refracted = math.asin(math.sin(incident) / ior)
local cos_i, cos_t = math.cos(incident), math.cos(refracted)
local s, p = (cos_i - ior * cos_t) / (cos_i + ior * cos_t), (ior * cos_i - cos_t) / (ior * cos_i + cos_t)
local shift = thickness * math.sin(incident - refracted) / cos_t

-- The ray's way through the slab, drawn as if from above.
local entry = ml.vec3(-3.6, 0.3, 0)
local exit = entry + ml.vec3(math.tan(refracted), -1, 0) * thickness
local way = ml.vec3(math.sin(incident), -math.cos(incident), 0)
for _, y in ipairs { entry.y, exit.y } do
  ml.line({ -5, y, 0 }, { -2.2, y, 0 })
end
lesson.arrows(entry, 1, { N = ml.vec3(0, 1, 0), R = way * { 1, -1, 1 } })
ml.line(entry - way * 1.3, entry, { color = "#ffd75a" })
ml.line(entry, exit, { color = "#ffd75a" })
ml.arrow(exit, exit + way, { color = "#ffd75a" })

lesson.formula {
  ("Snell: sin θ₂ = sin θ₁ / ior = sin %.0f° / %.2f, so θ₂ = %.1f°"):format(angle, ior, math.deg(refracted)),
  ("shift = thickness × sin(θ₁ − θ₂) / cos θ₂ = %.3f m"):format(shift),
  ("Fresnel: each face mirrors %.1f%%; head-on, ((ior − 1) / (ior + 1))² = %.1f%%"):format(
    50 * (s ^ 2 + p ^ 2), 100 * ((ior - 1) / (ior + 1)) ^ 2),
}
