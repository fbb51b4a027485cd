-- Flat squares that look like brickwork.
local strength = ml.param("strength", 1, { min = 0, max = 3 })
local depth = ml.param("height_scale", 0.035, { min = 0, max = 0.1 })

ml.text "The light is above. Mirrored UVs keep the bumps; a flipped green turns them into dents. Orbit to see the parallax."
ml.settings { background = "#14161c" }
ml.camera { position = { 3.2, 0.1, 12 }, target = { 0, 0.1, 0 }, fov = 27 }
local light = ml.directional_light { name = "light", ambient = 0.06, intensity = 5 }

local normals = { normal_map = "bricks_normal", normal_strength = strength }
local walls = {
  { "no normal map", {} },
  { "normal map", normals },
  { "mirrored UVs", normals, mirrored = true },
  { "green flipped", { normal_map = "bricks_normal", normal_strength = strength, normal_flip_y = true } },
  { "with parallax", { normal_map = "bricks_normal", normal_strength = strength, height_map = "bricks_height", height_scale = depth } },
  { "BC5: z is rebuilt", { normal_map = { file = "bricks_normal", compress = true }, normal_strength = strength } },
}
for i, wall in ipairs(walls) do
  local u = wall.mirrored and -0.6 or 0.6
  ml.mesh {
    name = "wall" .. i, label = wall[1], position = { 3 * ((i - 1) % 3) - 3, i <= 3 and 1.2 or -1.2, 0 },
    positions = { { -1.4, -1, 0 }, { 1.4, -1, 0 }, { 1.4, 1, 0 }, { -1.4, 1, 0 } }, indices = { 1, 2, 3, 1, 3, 4 },
    uvs = { { 0, 0 }, { u, 0 }, { u, 0.5 }, { 0, 0.5 } },
    material = ml.material({ diffuse_map = "bricks", roughness = 0.6 }, wall[2]),
  }
end

function ml.update(t) light.to_light = { -0.7 * math.cos(0.6 * t), 1, 0.55 } end
