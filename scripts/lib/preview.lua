-- The scene that shows a material, a model or an environment given in place of a script.

---@type "material"|"model"|"environment", string
local kind, reference = ...

ml.settings { tonemap = "neutral" }
ml.camera { position = { 0, 1.25, 5.4 }, target = { 0, -0.06, 0 }, fov = 28 }

if kind == "environment" then
  ml.environment { map = reference }
  ml.camera { position = { 0, 0.4, 6 }, fov = 45 }
  ml.sphere { name = "mirror", position = { -1.15, 0, 0 }, material = { base_color = 1, metallic = 1, roughness = 0 } }
  ml.sphere { name = "matte", position = { 1.15, 0, 0 }, material = { shading = "lambert", diffuse = 0.5 } }
elseif kind == "model" then
  local model = ml.model { name = "model", file = reference, fit = 2 }
  ml.studio { floor = model:bounds().y }
  ml.camera { position = { 1.6, 1.5, 5.4 }, target = { 0, 0, 0 } }:frame(model)
else
  local shape = ml.param("shape", "shader_ball", { choices = { "shader_ball", "sphere", "box", "torus", "cylinder" } })
  local ball = ml[shape] { name = "ball", material = ml.material(reference, { name = "material" }) }
  if shape == "box" then
    ball.size, ball.rotation = 1.4, { 0, 32, 0 }
  elseif shape == "torus" then
    ball.radius, ball.tube_radius, ball.rotation = 0.72, 0.3, { 62, 20, 0 }
  elseif shape == "cylinder" then
    ball.radius, ball.height = 0.75, 1.6
  end
  ml.studio { floor = ball:bounds().y }
end
