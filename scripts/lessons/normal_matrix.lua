-- Under uneven scale, normals need the inverse transpose of the model matrix.
local lesson = dofile "lib/lesson.lua"
local squash = ml.param("squash", 0.35, { min = 0.1, max = 1 })

lesson.say "Both balls are squashed alike. On the right, normals go through the model matrix, and light it as if it stood tall."
ml.settings { compare = { fault = "no_normal_matrix" }, background = "#1a1d24" }
ml.camera { position = { 0, 6, 16 }, ortho_height = 4.6 }
ml.directional_light { to_light = { -0.4, 1, 0.25 }, ambient = 0.04, intensity = 2.6 }

for i, label in ipairs { "inverse transpose", "model matrix" } do
  ml.sphere {
    name = "ball" .. i, label = label, position = { 4 * i - 6, 0, 0 }, radius = 1.7, scale = { 1, squash, 1 },
    material = { diffuse = "#d0803a", specular = 0.7, shininess = 60 },
  }
end

-- At the same point of each ball: a tangent, which the model matrix carries truly, and the normal that each side uses.
local scale = ml.vec3(1, squash, 1)
local normal, tangent = ml.vec3(-1, 1, 0):normalize(), ml.vec3(1, 1, 0):normalize()
local T = (tangent * scale):normalize()
local lines = {}
for i, side in ipairs { { "N = (M⁻¹)ᵀ n", normal / scale }, { "N = M n", normal * scale } } do
  local N = side[2]:normalize()
  lesson.arrows(ml.vec3(4 * i - 6, 0, 0) + normal * scale * 1.7, 0.8, { N = N, T = T })
  lines[i] = ("%s = (%.2f, %.2f, 0) stands at %.0f° to the surface's tangent T."):format(side[1], N.x, N.y, math.deg(math.acos(N:dot(T))))
end
lesson.formula(lines)
