-- The scene that shows a material, a shader, a model, an environment or a lamp given in place of a script.

---@type "material"|"shader"|"model"|"environment"|"lamp", string
local kind, reference = ...

ml.settings { tonemap = "neutral", indirect = true }
ml.camera { position = { 0, 1.25, 5.4 }, target = { 0, -0.06, 0 }, fov = 28 }

local previews = {}

-- The studio's environment already fills and rims, and each softbox takes time.
---@param floor number
local function studio(floor)
  local lamps = ml.studio { floor = floor }
  lamps.fill.visible, lamps.rim.visible = false, false
end

function previews.environment()
  ml.environment { map = reference }
  ml.camera { position = { 0, 0.4, 6 }, fov = 45 }
  ml.sphere { name = "mirror", position = { -1.15, 0, 0 }, material = { base_color = 1, metallic = 1, roughness = 0 } }
  ml.sphere { name = "matte", position = { 1.15, 0, 0 }, material = { shading = "lambert", diffuse = 0.5 } }
end

function previews.model()
  local model = ml.model { name = "model", file = reference, fit = 2 }
  studio(model:bounds().y - 0.002) -- or a flat base would fight with the floor
  ml.camera { position = { 1.6, 1.5, 5.4 }, target = { 0, 0, 0 } }:frame(model)
end

-- Near a wall, where its beam draws its own outline. The peak is set, so that every lamp is well exposed.
function previews.lamp()
  local plaster = { shading = "lambert", diffuse = 0.7 }
  ml.settings { markers = true }
  ml.camera { position = { 0, 1.9, 6.5 }, target = { 0, 1.55, 0 }, fov = 38 }
  ml.plane { name = "floor", size = 30, material = plaster }
  ml.plane { name = "wall", size = 30, position = { 0, 0, -0.3 }, rotation = { 90, 0, 0 }, material = plaster }
  ml.sphere { name = "ball", radius = 0.25, position = { 0.5, 0.25, 0.5 }, material = "porcelain" }
  ml.ies_light { name = "lamp", file = reference, position = { 0, 2.6, 0 }, intensity = 22, kelvin = 4500 }
end

---@param shape string
---@param fields table
---@return ml.Object
local function sample(shape, fields)
  local object = ml[shape](fields)
  if shape == "box" then
    object.size, object.rotation = 1.4, { 0, 32, 0 }
  elseif shape == "torus" then
    object.radius, object.tube_radius, object.rotation = 0.72, 0.3, { 62, 20, 0 }
  elseif shape == "cylinder" then
    object.radius, object.height = 0.75, 1.6
  end
  return object
end

---@param material ml.Material
---@return boolean
local function is_classic_preset(material)
  return material.shading == "blinn_phong" and not reference:find "[./]"
end

---@param default? string
---@return string
local function chosen_shape(default)
  return ml.param("shape", default or "shader_ball", { choices = { "shader_ball", "sphere", "box", "torus", "cylinder" } })
end

-- An effect is shown over a plain ball.
function previews.shader()
  local shape = chosen_shape()
  local is_shader, material = pcall(ml.material, { name = "material", shader = reference })
  if not is_shader then
    if not tostring(material):find("is an effect", 1, true) then error(material, 0) end
    ml.settings { effect = reference }
    material = ml.material { name = "material", base_color = "tomato", roughness = 0.3 }
  end
  studio(sample(shape, { name = "ball", material = material }):bounds().y)
end

-- A solid ball shows how glass bends light. In the shader ball's thin shell, reflections would hide that.
function previews.material()
  local material = ml.material(reference, { name = "material" })
  local shape = chosen_shape(material.transmission > 0 and not material.thin and "sphere" or nil)
  local ball = sample(shape, { name = "ball", material = material })
  if is_classic_preset(material) then
    ball.position, ball.label = { -1.25, 0, 0 }, "classic"
    sample(shape, {
      name = "twin", position = { 1.25, 0, 0 }, label = 'shading = "pbr"',
      material = ml.material(reference, { name = "twin_material", shading = "pbr" }),
    })
    local size = ml.settings().size
    ml.camera { position = { 0, 1.6, 7 }, fov = 2 * math.deg(math.atan(0.25 * math.max(1, 1.55 * size[2] / size[1]))) }
  end
  studio(ball:bounds().y)
end

previews[kind]()
