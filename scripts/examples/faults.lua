-- Each classic mistake, right of a wipe. Click a pixel there, and the Probe tab shows where it first goes wrong.
local faults = {
  "no_encode", "double_encode", "no_decode", "double_decode", "decode_data", "no_normal_matrix",
  "unnormalized_normals", "unclamped_cosine", "specular_leak", "mixed_spaces", "no_normal_unpack", "flipped_green",
  "flipped_v", "roughness_not_squared", "constant_f0", "absolute_positions",
}
local fault = ml.param("fault", "no_decode", { choices = faults, sweep = faults })

local place = ml.group { position = fault == "absolute_positions" and { 1e6, 0, 0 } or { 0, 0, 0 } }
ml.text("Healthy on the left; " .. fault .. " on the right.")
ml.settings { compare = { fault = fault }, background = "#1a1d24" }
ml.camera { position = place.position + { 0, 5, 12 }, target = place.position, ortho_height = 5.4 }
ml.directional_light { to_light = { -0.6, 1, 0.7 }, intensity = 2.4, ambient = 0.06 }
ml.directional_light { to_light = { 0.7, -0.2, -1 }, intensity = 1.5, color = "#80b0ff" }

for _, x in ipairs { -2.4, 2.4 } do
  local side = ml.group { parent = place, position = { x, 0, 0 } }
  ml.box { parent = side, position = { -1.1, 1, 0 }, size = 1.3, rotation = { 0, 25, 0 }, material = { diffuse_map = "uv_grid" } }
  ml.sphere { parent = side, position = { 1.1, 1, 0 }, radius = 0.9, material = { diffuse_map = "bricks", normal_map = "bricks_normal" } }
  ml.sphere { parent = side, position = { -1.1, -1.3, 0 }, scale = { 1, 0.55, 0.8 },
    material = { extends = "gold", metallic = 1, roughness = 0.45 } }
  ml.sphere { parent = side, position = { 1.1, -1.3, 0 }, radius = 0.9, segments = 14,
    material = { diffuse = "#3f7fd0", specular = 0.7, shininess = 12 } }
end
