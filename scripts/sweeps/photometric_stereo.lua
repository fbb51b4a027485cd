-- One matte object under twelve known lights:
--   moonlit sweep sweeps/photometric_stereo --save color.npy,normal.npy,mask.npy,color.png -o stereo
-- docs/sweeps.md recovers its normals from these files.
local elevation = ml.param("elevation", 60, { min = 0, max = 90, sweep = { 45, 70 } })
local azimuth = ml.param("azimuth", 0, { min = 0, max = 360, sweep = ml.linspace(0, 300, 6) })

ml.settings { size = { 256, 256 }, samples = 1 }
ml.camera { ortho_height = 2.2 }
ml.sphere { material = { shading = "lambert", diffuse_map = "bricks", normal_map = "bricks_normal", uv_scale = { 2, 1 } } }

local up, around = math.rad(elevation), math.rad(azimuth)
ml.directional_light { to_light = { math.cos(up) * math.cos(around), math.cos(up) * math.sin(around), math.sin(up) } }
