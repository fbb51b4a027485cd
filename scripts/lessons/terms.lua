-- The classic model is a sum of three terms.
local ambient = ml.param("ambient", 0.15, { min = 0, max = 1, help = "The light's ambient weight" })
local shininess = ml.param("shininess", 48, { min = 1, max = 256 })

ml.text "Ambient is flat, diffuse follows N·L, and specular follows the eye. Orbit: only the highlight moves."
ml.settings { background = "#1a1d24" }
ml.camera { position = { 0, 0, 22 }, fov = 15 }
ml.directional_light { name = "light", to_light = { -1, 1, 1.2 }, ambient = ambient }

for i, term in ipairs { "ambient", "diffuse", "specular", "sum" } do
  local material = { ambient = 0, diffuse = 0, specular = 0, shininess = shininess }
  for _, name in ipairs { "ambient", "diffuse", "specular" } do
    if term == name or term == "sum" then material[name] = 0.5 end
  end
  ml.sphere { name = term, label = term, position = { 2.4 * i - 6, 0, 0 }, material = material }
end
