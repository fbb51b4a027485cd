-- The colour of hot things, and of the sun through a day.
local lesson = dofile "lib/lesson.lua"
local hour = ml.param("hour", 17.3, { min = 6, max = 18 })

lesson.say "Hotter is bluer, and 6500 K is nearly white. The sun reddens as its light crosses more air: move 'hour'."
ml.settings { background = "#14161c" }
ml.camera { position = { 0, 3.2, 15 }, target = { 0, 0.95, 0 }, fov = 30 }

for i, kelvin in ipairs(ml.linspace(2000, 10000, 9)) do
  ml.sphere {
    name = "k" .. kelvin, label = kelvin .. " K", position = { 1.25 * i - 6.25, 3.4, 0 }, radius = 0.42, casts_shadow = false,
    material = { shading = "unlit", base_color = 0, emission = ml.kelvin(kelvin) * 0.55 },
  }
end

local day = (hour - 6) / 12 * math.pi
ml.sun { name = "sun", elevation = 60 * math.sin(day), azimuth = 90 + math.deg(day), intensity = 6, shadows = true, softness = 0.6 }
ml.environment { color = "#a8c4ff", intensity = 0.08 + 0.15 * math.sin(day), backdrop = false }

local plaster = ml.material { shading = "lambert", diffuse = 0.7 }
ml.cylinder { position = { 0, -0.1, 0.6 }, radius = 5, height = 0.2, segments = 128, material = plaster }
ml.sphere { name = "ball", position = { -2.2, 0.8, 1 }, radius = 0.8, material = plaster }
ml.box { position = { 0, 0.9, 0 }, size = { 1, 1.8, 1 }, rotation = { 0, 35, 0 }, material = plaster }
ml.cone { position = { 2.2, 0.8, 1.8 }, radius = 0.7, height = 1.6, material = plaster }

-- Kasten and Young's air mass, and the optical depths of clear air for red and for blue light.
local elevation = math.max(60 * math.sin(day), 0)
local air = 1 / (math.sin(math.rad(elevation)) + 0.50572 * (elevation + 6.07995) ^ -1.6364)
lesson.formula {
  "Wien: a hot body is brightest at λ = 2.9 mm·K / T, which is 1449 nm at 2000 K and 446 nm at 6500 K.",
  ("The sun, %.0f° up, crosses %.1f times the air: exp(−τ × %.1f) keeps %.0f%% of its red and %.0f%% of its blue."):format(
    elevation, air, air - 1, 100 * math.exp(-0.141 * (air - 1)), 100 * math.exp(-0.304 * (air - 1))),
}
