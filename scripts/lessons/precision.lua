-- Two places where bits run out: positions far from the origin, and dark gradients in 8 bits.
local lesson = dofile "lib/lesson.lua"
local far = ml.param("distance", 1e6, { min = 1, max = 1e7, help = "Of the whole scene from the origin, in metres" })
local shown = ml.param("show", "positions", { choices = { "positions", "banding" } })

if shown == "banding" then
  lesson.say "A dark gradient has few codes, and shows them as rings. Right of the wipe, half a code of noise hides them."
  ml.settings { compare = { dither = true }, exposure = -4 }
  ml.plane { size = 20, rotation = { 90, 0, 0 }, material = { shading = "lambert", diffuse = 0.8 } }
  ml.point_light { position = { 0, 0, 2 }, intensity = 9 }
  lesson.formula { "Code 41 is 4.5% brighter than code 40, and the eye sees a step of about 1%." }
  return
end

lesson.say(("This is %.0f km from the origin. Right of the wipe, positions are floats before the camera is subtracted."):format(far / 1000))
lesson.say "Set 'show' to banding for the other half of the lesson."
ml.settings { compare = { fault = "absolute_positions" }, background = "#1a1d24" }

local place = ml.group { position = { far, far, far } }
ml.camera { position = { far, far + 0.7, far + 5 }, target = { far, far, far }, fov = 24 }
ml.directional_light { to_light = { -1, 1.5, 1 }, intensity = 2.6, ambient = 0.12 }
for i, label in ipairs { "relative to the camera", "absolute floats" } do
  ml.torus {
    name = "ring" .. i, label = label, parent = place, position = { 1.8 * i - 2.7, 0, 0 }, rotation = { 60, 0, 0 },
    radius = 0.46, tube_radius = 0.2, material = { base_color = "#4aa0d8", roughness = 0.35 },
  }
end

local exponent = math.floor(math.log(far, 2))
lesson.formula {
  ("A float has 24 bits, so near %.0f m its steps are 2^(%d − 23) = %.3g m. The tube is 0.4 m thick."):format(
    far, exponent, 2 ^ (exponent - 23)),
}
