-- Light has no upper limit, but a screen has. A tone curve brings the one into the other.
local lesson = dofile "lib/lesson.lua"
local curve = ml.param("curve", "reinhard", { choices = { "reinhard", "neutral", "aces", "agx" } })
local exposure = ml.param("exposure", 0, { min = -6, max = 6, step = 0.5, help = "In stops" })

lesson.say "Each bar has twice the light of the one below. Left of the wipe all above 1 is cut off, and orange turns yellow."
lesson.say "On the right, a curve keeps the steps apart. Right-click a bar, and move 'exposure'."
ml.settings { exposure = exposure, compare = { tonemap = curve }, background = 0.004 }
ml.camera { position = { 0, 0, 10 }, ortho_height = 9 }

local orange = ml.vec3(1, 0.4, 0.08)
for step = 1, 9 do
  local y, light = 0.66 * step - 3.3, 2 ^ (step - 4)
  ml.box {
    name = "bar" .. step, position = { 0, y, 0 }, size = { 13, 0.6, 0.1 },
    material = { shading = "unlit", base_color = 0, emission = orange * light },
  }
  ml.text(("%g"):format(light), { -7.2, y, 0 }, { size = lesson.text_size() })
end

lesson.follow_clicks("^bar", "bar6", { 0, 0, 0 })

function ml.update()
  local bar = ml.find(ml.state.object)
  local x = bar.material.emission * 2 ^ exposure
  ml.arrow(bar.position + { 7.5, 0, 0 }, bar.position + { 6.7, 0, 0 }, { color = "#ffe9b0" })
  lesson.formula {
    ("x = light × 2^exposure = (%.3g, %.3g, %.3g)"):format(x.r, x.g, x.b),
    ("min(x, 1) = (%.2f, %.2f, %.2f)    Reinhard's x / (1 + x) = (%.2f, %.2f, %.2f)"):format(
      math.min(x.r, 1), math.min(x.g, 1), math.min(x.b, 1), x.r / (1 + x.r), x.g / (1 + x.g), x.b / (1 + x.b)),
  }
end
