-- Roughness against metalness, and the factors behind them.
local lesson = dofile "lib/lesson.lua"
local shown = ml.param("show", "color", { choices = { "color", "brdf_d", "brdf_f", "brdf_vis", "occlusion" } })
local occluded = ml.param("occlusion", true, { help = "Gives the last ball an occlusion map" })

lesson.say "Roughness grows to the right and metalness upwards. A metal has no diffuse term. 'show' picks D, F or visibility."
ml.settings { view = shown, tonemap = "neutral", background = "#3a3c42" }
ml.camera { position = { 0, 0.2, 40 }, target = { 0, 0.2, 0 }, fov = 14.5 }
ml.directional_light { to_light = { -0.6, 0.7, 0.8 }, intensity = 1.6 }
ml.environment { map = "studio", intensity = 0.7, backdrop = false }

for row, metallic in ipairs { 0, 0.5, 1 } do
  for column, roughness in ipairs(ml.linspace(0.1, 1, 6)) do
    ml.sphere {
      name = ("ball%d%d"):format(row, column), position = { 2.2 * column - 8.8, 2.3 * row - 4.6, 0 }, radius = 0.98,
      label = row == 1 and ("roughness %.2g"):format(roughness) or nil,
      material = { base_color = "#e0844a", metallic = metallic, roughness = roughness },
    }
  end
end
ml.sphere {
  name = "occluded", label = "occlusion_map", position = { 6.8, 0, 0 }, radius = 0.98,
  material = { base_color = 0.8, roughness = 0.8, occlusion_map = occluded and "bricks_occlusion" or nil },
}

lesson.follow_clicks("^ball", "ball22", { -4.6, 0.3, 0.9 })

function ml.update()
  local ball, point, N = lesson.on_ball()
  local material = ball.material
  local m, alpha, red = material.metallic, material.roughness ^ 2, material.base_color.r
  lesson.arrows(point, 1.5, { N = N })
  lesson.formula {
    ("Right-click a ball. α = roughness² = %.3f, so D peaks at 1 / (π α²) = %.3g."):format(alpha, 1 / (math.pi * alpha ^ 2)),
    ("In red, F₀ = mix(0.04, %.2f, metallic %.1f) = %.2f, and diffuse = %.2f × (1 − %.1f) = %.2f."):format(
      red, m, 0.04 + (red - 0.04) * m, red, m, red * (1 - m)),
  }
end
