-- Roughness against metalness, and the factors behind them.
local shown = ml.param("show", "color", { choices = { "color", "brdf_d", "brdf_f", "brdf_vis", "occlusion" } })
local occluded = ml.param("occlusion", true, { help = "Gives the last ball an occlusion map" })

ml.text "Roughness grows to the right and metalness upwards. A metal has no diffuse term. 'show' picks D, F or visibility."
ml.settings { view = shown, tonemap = "neutral", background = "#3a3c42" }
ml.camera { position = { 0, 0.2, 40 }, target = { 0, 0.2, 0 }, fov = 13.5 }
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
