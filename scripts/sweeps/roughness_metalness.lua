-- moonlit sweep sweeps/roughness_metalness
local metallic = ml.param("metallic", 1, { min = 0, max = 1, sweep = ml.linspace(0, 1, 3) })
local roughness = ml.param("roughness", 0.3, { min = 0, max = 1, sweep = ml.linspace(0, 1, 6) })

ml.settings { size = { 320, 320 }, tonemap = "neutral" }
ml.camera { position = { 0, 1.25, 5.4 }, target = { 0, -0.06, 0 }, fov = 26 }
ml.studio {}
ml.shader_ball { name = "ball", material = { base_color = "#e8955a", metallic = metallic, roughness = roughness } }

function ml.measure(image)
  local mean, peak = ml.vec3(image:mean()), ml.vec3(image:max())
  local luminance = { 0.2126, 0.7152, 0.0722 }
  return { mean = mean:dot(luminance), peak = peak:dot(luminance) }
end
