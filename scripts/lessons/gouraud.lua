-- Where the light is worked out: once a triangle, at its corners, or at every pixel.
local lesson = dofile "lib/lesson.lua"
local finest = ml.param("segments", 48, { min = 16, max = 128, step = 4 })

lesson.say "As the mesh gets coarser, a highlight between the vertices is lost, unless it is lit at every pixel."
ml.settings { background = "#1a1d24" }
ml.camera { position = { 0, -0.2, 30 }, target = { 0, -0.2, 0 }, fov = 17.5 }
ml.directional_light { to_light = { -0.62, 0.72, 0.7 }, ambient = 0.06, intensity = 2.4 }

for row, interpolation in ipairs { "flat", "vertex", "fragment" } do
  for column, share in ipairs { 1, 1 / 2, 1 / 4, 1 / 6 } do
    local segments = math.max(math.floor(finest * share), 4)
    ml.sphere {
      name = interpolation .. column, label = ("%s, %d"):format(interpolation, segments),
      position = { 3 * column - 7.5, 4.9 - 2.4 * row, 0 }, radius = 0.95, segments = segments,
      material = { diffuse = "#3f7fd0", specular = 0.9, shininess = 120, interpolation = interpolation },
    }
  end
end

-- The highlight's centre can fall half way between two vertices, where each sees it at a slant.
local coarsest = math.max(math.floor(finest / 6), 4)
local apart = 360 / coarsest
lesson.formula {
  ("The highlight is at half strength acos(0.5^(1/120)) = %.1f° from its centre."):format(math.deg(math.acos(0.5 ^ (1 / 120)))),
  ("With %d segments the vertices are %.0f° apart, so the nearest may get only cos(%.1f°)^120 = %.4f of it."):format(
    coarsest, apart, apart / 2, math.cos(math.rad(apart / 2)) ^ 120),
}
