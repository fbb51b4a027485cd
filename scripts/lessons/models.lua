-- Lambert, Phong and Blinn-Phong.
local shininess = ml.param("shininess", 16, { min = 1, max = 128 })
local floor_shininess = ml.param("floor_shininess", 1, { min = 1, max = 16 })

ml.text "Blinn-Phong needs four times Phong's exponent for the same highlight."
ml.text "Below, at low shininess, Phong's highlight ends in an edge, where R·V reaches 0."
ml.settings { background = "#1a1d24" }
ml.camera { position = { 0, 4.4, 14 }, target = { 0, 0.4, 0 }, fov = 28 }
ml.directional_light { to_light = { -0.5, 0.7, 1 }, intensity = 1.5, ambient = 0.1 }

local balls = { { "lambert" }, { "phong", 1 }, { "blinn_phong", 1 }, { "blinn_phong", 4 } }
for i, ball in ipairs(balls) do
  local shading, exponent = ball[1], ball[2] and ball[2] * shininess
  ml.sphere {
    name = "ball" .. i, label = exponent and ("%s, n = %.3g"):format(shading, exponent) or shading,
    position = { 2.3 * i - 5.75, 1.9, 0 }, radius = 0.8,
    material = { shading = shading, diffuse = "#c8503c", specular = exponent and 1, shininess = exponent },
  }
end

for i, shading in ipairs { "phong", "blinn_phong" } do
  local x = 4.6 * i - 6.9
  ml.plane {
    name = shading, label = shading, position = { x, -1.1, 1 }, size = { 4.4, 4 },
    material = { shading = shading, diffuse = 0.02, specular = 0.2, shininess = floor_shininess },
  }
  ml.point_light { position = { x, -0.95, 0.7 }, attenuation = { 1, 0, 0 }, range = 2.2, intensity = 6 }
end
