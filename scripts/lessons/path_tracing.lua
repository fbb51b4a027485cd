-- What the rasteriser misses: light that goes on after the first surface.
local lesson = dofile "lib/lesson.lua"
local bounces = ml.param("bounces", 8, { min = 0, max = 16, step = 1, help = "With 0, the two sides agree" })

ml.settings { size = { 960, 540 }, paths = 32, bounces = bounces, compare = { renderer = "path" }, tonemap = "neutral" }
lesson.say "Left of the wipe is the rasteriser, and right of it the path tracer. Drag the wipe; T shows their error."
ml.camera { position = { 0, 1.5, 6.4 }, target = { 0, 1.5, 0 }, fov = 36 }

local albedo = 0.7
local plaster = ml.material { shading = "lambert", diffuse = albedo }
local red = ml.material { shading = "lambert", diffuse = { 0.75, 0.08, 0.06 } }
ml.plane { name = "floor", size = { 6, 4 }, material = plaster }
ml.plane { name = "ceiling", position = { 0, 3, 0 }, rotation = { 180, 0, 0 }, size = { 6, 4 }, material = plaster }
ml.plane { name = "back", position = { 0, 1.5, -2 }, rotation = { 90, 0, 0 }, size = { 6, 3 }, material = plaster }
for side = -1, 1, 2 do -- the two halves mirror each other, so each renderer has the same to draw
  ml.plane { position = { 3 * side, 1.5, 0 }, rotation = { 0, 0, 90 * side }, size = { 3, 4 }, material = red }
  ml.box { position = { 2 * side, 0.8, -0.7 }, size = { 0.8, 1.6, 0.8 }, rotation = { 0, 20 * side, 0 }, material = plaster }
  ml.sphere { position = { 0.8 * side, 0.55, 0.2 }, radius = 0.55, material = { base_color = 0.95, metallic = 1, roughness = 0.05 } }
end
ml.spot_light { name = "lamp", position = { 0, 2.9, 0.4 }, inner = 50, outer = 85, intensity = 14, shadows = true }

for _, miss in ipairs {
  { "no light reaches the ceiling", { -1.3, 3, -1 } },
  { "shadows are black,\nand take no red", { -2.1, 0.75, -0.3 } },
  { "mirrors show nothing", { -0.9, 1.25, 0.2 } },
} do
  ml.text(miss[1], miss[2], { color = "#9dc4ff", size = lesson.text_size() })
end

lesson.formula {
  ("In a closed room of albedo a = %.1f, light = direct × (1 + a + a² + … + a^%d) = %.2f × direct. This one is open in front."):format(
    albedo, bounces, (1 - albedo ^ (bounces + 1)) / (1 - albedo)),
}
