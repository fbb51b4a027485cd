local level = ml.param("level", 0.5, { sweep = { 0.2, 0.4, 0.8 } })
ml.settings { size = { 4, 4 }, samples = 1 }
ml.box { size = { 9, 9, 1 }, material = ml.material("jade", { shading = "lambert", diffuse = level }) }
ml.directional_light { direction = { 0, 0, -1 } }
function ml.measure() return { twice = 2 * level, odd = 0 / 0 } end
