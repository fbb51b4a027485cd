-- Jade, gold and rubber under moving coloured lights. Save materials/gold.json5 while this is open.
local speed = ml.param("speed", 0.35, { min = 0, max = 2, help = "How fast the lamps go round" })
local glow = ml.param("glow", 8, { min = 0, max = 30, help = "Each lamp's intensity, in candela" })

ml.settings { tonemap = "aces", exposure = 0.5, dither = true }
ml.camera { position = { 0, 2.9, 10.4 }, target = { 0, 0.82, 0 }, fov = 25 }

local studio = ml.studio { floor = 0, scale = 1.3, color = "#565c6e", intensity = 0.42, softness = 0 }
studio.key.intensity = 70
studio.fill:remove()
studio.rim:remove()

-- Each preset has classic numbers and a physical twin. The large objects wear the twin, and the beads the classic.
ml.sphere { name = "stone", position = { -2.5, 0.9, 0 }, radius = 0.9, material = { extends = "jade", shading = "pbr" } }
ml.shader_ball { name = "trophy", position = { 0, 1.2, 0 }, radius = 1.2, material = { extends = "gold", shading = "pbr" } }
ml.torus {
  name = "tyre", position = { 2.5, 0.96, 0 }, rotation = { 90, -28, 0 }, radius = 0.66, tube_radius = 0.3,
  material = { extends = "rubber", shading = "pbr" },
}
for i, preset in ipairs { "jade", "gold", "rubber" } do
  ml.sphere { name = preset .. "_bead", position = { 2.1 * i - 3.3, 0.3, 1.5 }, radius = 0.3, segments = 48, material = preset }
end

local lamps = {}
for i, color in ipairs { "#ff6a8a", "#4fc8ff", "#ffc067" } do
  lamps[i] = ml.point_light { name = "lamp" .. i, color = color, intensity = glow }
  ml.sphere {
    parent = lamps[i], radius = 0.05, segments = 16, casts_shadow = false,
    material = { shading = "unlit", base_color = 0, emission = ml.color(color) * 2 },
  }
end

function ml.update(t)
  for i, lamp in ipairs(lamps) do
    local angle = speed * t + 2 * math.pi * i / #lamps + 0.3
    lamp.position = { 3.7 * math.cos(angle), 1.25 + 0.45 * math.sin(2 * angle + i), 2.2 * math.sin(angle) }
  end
end
