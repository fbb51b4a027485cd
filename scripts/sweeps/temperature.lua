-- A strip of colour temperatures: moonlit sweep sweeps/temperature
local kelvin = ml.param("kelvin", 4000, { min = 1000, max = 15000, sweep = { 1900, 2700, 3500, 4500, 5500, 6500, 8000, 12000 } })

ml.settings { size = { 220, 320 }, tonemap = "neutral" }
ml.camera { position = { 0, 1.9, 7 }, target = { 0, 1.15, 0 }, fov = 28 }
ml.plane { size = 30, material = "concrete" }
ml.plane { size = 30, position = { 0, 0, -1.4 }, rotation = { 90, 0, 0 }, material = "concrete" }
ml.shader_ball { position = { 0, 0.8, 0 }, radius = 0.8, material = "porcelain" }
ml.spot_light {
  position = { -1.5, 4.2, 2.4 }, target = { 0, 0.8, -0.4 }, inner = 5, outer = 32,
  kelvin = kelvin, intensity = 60, ambient = 0.06, shadows = true, softness = 5,
}

function ml.measure(image)
  local red, _, blue = image:mean()
  return { blue_over_red = blue / red }
end
