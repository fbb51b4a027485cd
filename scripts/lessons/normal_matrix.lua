-- Under uneven scale, normals need the inverse transpose of the model matrix.
local squash = ml.param("squash", 0.35, { min = 0.1, max = 1 })

ml.text "Both balls are squashed alike. On the right, normals go through the model matrix, and light it as if it stood tall."
ml.settings { compare = { fault = "no_normal_matrix" }, background = "#1a1d24" }
ml.camera { position = { 0, 6, 16 }, ortho_height = 4.6 }
ml.directional_light { to_light = { -0.4, 1, 0.25 }, ambient = 0.04, intensity = 2.6 }

for i, label in ipairs { "inverse transpose", "model matrix" } do
  ml.sphere {
    name = "ball" .. i, label = label, position = { 4 * i - 6, 0, 0 }, radius = 1.7, scale = { 1, squash, 1 },
    material = { diffuse = "#d0803a", specular = 0.7, shininess = 60 },
  }
end
