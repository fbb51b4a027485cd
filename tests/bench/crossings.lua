-- One material under one kind of source, seen in one way. crossings.py tries every combination.
local MATERIALS = {
  plain = { base_color = { 0.45, 0.28, 0.15 }, roughness = 0.5 },
  dark_satin = { base_color = 0.03, roughness = 0.3 },
  polished = { base_color = 0.2, roughness = 0.12 },
  satin_metal = { base_color = { 0.9, 0.6, 0.3 }, metallic = 1, roughness = 0.35 },
  rough_metal = { base_color = 0.6, metallic = 1, roughness = 0.65 },
  brushed = { base_color = 0.7, metallic = 1, roughness = 0.35, anisotropy = 0.7 },
  satin_coat = { base_color = { 0.3, 0.02, 0.02 }, roughness = 0.6, clearcoat = 1, clearcoat_roughness = 0.25 },
  velvet = "velvet",
  phong = { shading = "phong", diffuse = 0.1, specular = 0.8, shininess = 20 },
  blinn_phong = { shading = "blinn_phong", diffuse = 0.2, specular = 0.5, shininess = 30 },
  burley = { shader = "burley", base_color = 0.2, roughness = 0.35 },
  ward = { shader = "ward" },
}

local LAMP, EYE, TARGET = { -0.5, 1.5, -1.5 }, ml.vec3(0, 0.8, 2), ml.vec3(0, 0, -0.5)
local SOURCES = {
  studio = function() ml.environment { map = "studio" } end,
  sky = function() ml.environment { map = "sky" } end,
  point = function() ml.point_light { position = LAMP, intensity = 10 } end,
  panel = function() ml.area_light { position = LAMP, target = { 0, 0, 0 }, size = { 1, 1 }, intensity = 10 } end,
  glow = function() ml.sphere { position = LAMP, radius = 0.25, material = { base_color = 0, emission = 20 } } end,
}

local function look(from, to, fov) ml.camera { position = from, target = to, fov = fov or 12 } end

local function at_eye() return ml.group { position = EYE, rotation = { -math.deg(math.atan(EYE.y, EYE.z - TARGET.z)), 0, 0 } } end

local function in_mirror(roughness)
  look(EYE + ml.vec3(0.3, 0, 0), EYE)
  local silver = { base_color = 0.95, metallic = 1, roughness = roughness }
  ml.box { parent = at_eye(), rotation = { 0, 135, 0 }, size = { 0.3, 0.3, 0.002 }, material = silver }
end

local VIEWS = {
  straight = function() look(EYE, TARGET) end,
  through_pane = function()
    look(EYE, TARGET)
    local glass = { base_color = 1, transmission = 1, roughness = 0 }
    ml.box { parent = at_eye(), position = { 0, 0, -0.3 }, size = { 0.2, 0.2, 0.01 }, material = glass }
  end,
  in_mirror = function() in_mirror(0) end,
  in_rough_mirror = function() in_mirror(0.2) end,
  -- The underside of a white card, which only the floor lights.
  as_bounce = function()
    local card = ml.vec3(0.3, 1, 1)
    look(card - ml.vec3(0, 0.8, 0.01), card, 50)
    ml.box { position = card, size = { 1.2, 0.01, 1 }, material = { shading = "lambert", diffuse = 0.8 } }
  end,
}

local function chosen(name, options)
  local names = {}
  for key in pairs(options) do
    names[#names + 1] = key
  end
  table.sort(names)
  return options[ml.param(name, names[1], { choices = names })]
end

ml.settings { indirect = true, size = { 48, 36 }, paths = 96, denoise = false }
ml.plane { size = 8, material = chosen("material", MATERIALS) }
ml.box { position = { 0.5, 0.5, -2.5 }, size = { 1.5, 1, 0.2 }, material = { shading = "lambert", diffuse = { 0.7, 0.6, 0.5 } } }
chosen("source", SOURCES)()
chosen("view", VIEWS)()
