-- A lens spreads a little of all light into a glow. Only what is very bright has enough to show.
local lesson = dofile "lib/lesson.lua"
local bloom = ml.param("bloom", 0.04, { min = 0, max = 0.3, help = "The share of the light that is spread" })

lesson.say "A screen shows 1, 10 and 100 as the same white. Right of the wipe, their glow tells them apart."
lesson.say "There is no threshold: every pixel gives away the same share, and no light is added."
ml.settings { compare = { bloom = bloom }, background = 0.003 }
ml.camera { position = { 0, 0, 10 }, ortho_height = 9 }

local levels = { 1, 10, 100 }
for side = -1, 1, 2 do
  for i, level in ipairs(levels) do
    ml.sphere {
      label = tostring(level), position = { side * (4 + 2.3 * (i - 2)), 0, 0 }, radius = 0.3,
      material = { shading = "unlit", base_color = 0, emission = level },
    }
  end
end

lesson.formula {
  ("picture = (1 − bloom) × light + bloom × blur(light) = %.3f × light + %.3f × blur(light)"):format(1 - bloom, bloom),
  ("So the three give %.3g, %.3g and %.3g to their glow."):format(bloom * levels[1], bloom * levels[2], bloom * levels[3]),
}
