-- Views from all round:  moonlit sweep sweeps/turntable --save color.png,depth.exr
-- The same as a film:    moonlit render sweeps/turntable --duration 6 --fps 30 -o turntable.mp4
local angle = ml.param("angle", 0, { min = 0, max = 360, sweep = ml.linspace(0, 330, 12) })
local file = ml.param("model", "", { help = "The full path of a model, in place of the ball" })

ml.settings { size = { 400, 400 }, tonemap = "neutral" }
local subject = file == "" and ml.shader_ball { material = { extends = "brass", shading = "pbr" } } or ml.model { file = file, fit = 2 }
ml.studio { floor = subject:bounds().y }
local camera = ml.camera { target = { 0, -0.06, 0 }, fov = 28 }

function ml.update(t)
  local turn = math.rad(angle + 60 * t)
  camera.position = { 5.4 * math.sin(turn), 1.25, 5.4 * math.cos(turn) }
end
