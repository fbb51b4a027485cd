-- The classic model is a sum of three terms.
local lesson = dofile "lib/lesson.lua"
local ambient = ml.param("ambient", 0.15, { min = 0, max = 1, help = "The light's ambient weight" })
local shininess = ml.param("shininess", 48, { min = 1, max = 256 })

lesson.say "Ambient is flat, diffuse follows N·L, and specular follows the eye. Orbit: only the highlight moves."
lesson.say "N is the normal, L points to the light, V to the eye, and H lies half way between those two."
lesson.say "Right-click the last ball to move the point. The arrow keys move the light."
ml.settings { background = "#1a1d24" }
ml.camera { position = { 0, 0, 22 }, fov = 15 }
local light = ml.directional_light { name = "light", to_light = { -1, 1, 1.2 }, ambient = ambient }

for i, term in ipairs { "ambient", "diffuse", "specular", "sum" } do
  local material = { ambient = 0, diffuse = 0, specular = 0, shininess = shininess }
  for _, name in ipairs { "ambient", "diffuse", "specular" } do
    if term == name or term == "sum" then material[name] = 0.5 end
  end
  ml.sphere { name = term, label = term, position = { 2.4 * i - 6, 0, 0 }, material = material }
end

lesson.steer(light)
lesson.follow_clicks("^sum$", "sum", { 3.05, 0.25, 0.8 })

function ml.update()
  local _, point, N = lesson.on_ball()
  local at = lesson.vectors(point, N, light.to_light)
  local n_dot_l, n_dot_h = lesson.cosine(N, at.L), lesson.cosine(N, at.H)
  local diffuse, specular = 0.5 * n_dot_l, n_dot_l > 0 and 0.5 * n_dot_h ^ shininess or 0
  lesson.arrows(point, 1.3, { N = N, L = at.L, V = at.V, H = at.H })
  lesson.formula {
    ("ambient = 0.5 × %.2f = %.3f"):format(ambient, 0.5 * ambient),
    ("diffuse = 0.5 × N·L = 0.5 × %.3f = %.3f"):format(n_dot_l, diffuse),
    ("specular = 0.5 × (N·H)^n = 0.5 × %.3f^%.3g = %.3f"):format(n_dot_h, shininess, specular),
    ("sum = %.3f"):format(0.5 * ambient + diffuse + specular),
  }
end
