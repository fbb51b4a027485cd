-- Flat squares that look like brickwork.
local lesson = dofile "lib/lesson.lua"
local strength = ml.param("strength", 1, { min = 0, max = 3 })
local depth = ml.param("height_scale", 0.035, { min = 0, max = 0.1 })

lesson.say "The light is above. Mirrored UVs keep the bumps; a flipped green turns them into dents. Orbit to see the parallax."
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

lesson.follow_clicks("^wall", "wall2", { 0.2, 1.17, 0 })

-- The renderer is asked for the bent normal only when the point has moved.
local asked, N = nil, ml.vec3(0, 0, 1)

function ml.update(t)
  light.to_light = { -0.7 * math.cos(0.6 * t), 1, 0.55 }
  local point, L = ml.state.point, light.to_light:normalize()
  local x, y = ml.camera():project(point)
  local size = ml.settings().size
  if asked ~= point and x >= 0 and y >= 0 and x < size[1] and y < size[2] then
    asked, N = point, ml.vec3(ml.probe(x, y).normal or N)
  end
  lesson.arrows(point, 0.8, { N = N, L = L })
  lesson.formula {
    ("Right-click a wall. Here the map bends N from (0, 0, 1) to (%.2f, %.2f, %.2f), so N·L is %.2f instead of %.2f."):format(
      N.x, N.y, N.z, lesson.cosine(N, L), L.z),
  }
end
