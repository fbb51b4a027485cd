-- Users' GLSL, in both renderers, against the built-in materials and against formulas.
local spec = dofile "spec.lua"
local test, near, centre = spec.test, spec.near, spec.centre

local count = 0
local function shader(text)
  count = count + 1
  return spec.write(("own%d.glsl"):format(count), text)
end

local function surface(body, head) return shader((head or "") .. "\nvoid surface(inout Surface s) { " .. body .. " }") end

local LAMBERT = "Lobes shade(Surface s, vec3 L) { return Lobes(s.base_color / PI * max(dot(s.N, L), 0.0), vec3(0.0)); }"

local function in_both(name, body)
  for _, renderer in ipairs { "raster", "path" } do
    test(name .. ": " .. renderer, function()
      ml.settings { renderer = renderer, paths = 64, effect = "none", indirect = false }
      body(renderer)
    end)
  end
end

local function head_on() return ml.directional_light { direction = { 0, 0, -1 }, intensity = math.pi } end

in_both("a field that surface sets switches its lobe on", function()
  ml.camera { ortho_height = 0.01 }
  ml.directional_light { to_light = { 0.3, 0.1, 1 } }
  local wall = spec.wall { base_color = { 0.9, 0.5, 0.1 }, roughness = 0.4, clearcoat = 1, clearcoat_roughness = 0.3, sheen = 0.4 }
  wall.material.anisotropy, wall.material.anisotropy_rotation = 0.7, -40
  local expected = centre()
  local fields = "s.base_color = vec3(0.9, 0.5, 0.1); s.roughness = 0.4; s.clearcoat = 1.0; "
    .. "s.clearcoat_roughness = 0.3; s.sheen = vec3(0.4); s.anisotropy = 0.7; s.anisotropy_rotation = -40.0;"
  wall.material = { shader = surface(fields) }
  near(centre(), expected)
  wall.material = { shader = shader("Lobes shade(Surface s, vec3 L) { " .. fields .. " return pbr_lobes(s, L); }") }
  near(centre(), expected)
end)

test("a shader's surface shows where glass lies against it", function()
  ml.camera { ortho_height = 0.5 }
  spec.wall { shading = "unlit", shader = surface "s.base_color = vec3(0.2, 0.4, 0.6);" }
  ml.box { position = { 0, 0, 0.5 + 2e-7 }, material = { base_color = 1, transmission = 1, roughness = 0, ior = 1 } }
  near(ml.vec3(ml.render { renderer = "path" }:mean()), { 0.2, 0.4, 0.6 }, 0.01)
end)

in_both("a classic shading follows the twin that surface sets, and its normal", function()
  head_on()
  spec.wall { shading = "lambert", shader = surface "s.base_color = vec3(0.2, 0.4, 0.6); s.N += vec3(0.75, 0.0, 0.0);" }
  near(centre(), ml.vec3(0.2, 0.4, 0.6) * 0.8)
  near(centre { view = "normal" }, { 0.6, 0, 0.8 })
end)

in_both("object_position has the size but not the scale, for each of two like objects", function()
  local paint = ml.material { shader = surface "s.base_color = s.object_position + 2.0;" }
  ml.camera { ortho_height = 9 }
  ml.box { size = { 1, 2, 3 }, position = { -2, 0, 0 }, material = paint }
  ml.box { size = 2, scale = { 1, 2, 1 }, position = { 2, -1, 0 }, rotation = { 0, 90, 0 }, material = paint }
  local albedo = ml.render { view = "albedo" }
  near(spec.rgb(albedo, 2, 4), { 2, 2, 3.5 })
  near(spec.rgb(albedo, 6, 4), { 1, 2.5, 2 })
end)

in_both("opacity from surface cuts the picture, the data views and the shadows", function(renderer)
  ml.camera { ortho_height = 9, position = { 0, 0, 1 } }
  ml.settings { bounces = 0 }
  spec.wall(spec.matte())
  local light = head_on()
  light.shadows = true
  local screen = spec.wall { shading = "lambert", diffuse = 0, shader = surface "s.opacity = step(0.5, s.position.x);" }
  screen.position = { 0, 0, 2 }
  for _, map in ipairs(renderer == "raster" and { false, true } or { false }) do
    light.shadow_map = map and {} or nil
    local picture = ml.render {}
    near(spec.rgb(picture, 2, 4), 1, 0.02)
    near(spec.rgb(picture, 7, 4), 0, 0.5)
  end
  screen.position = { 0, 0, 0.5 }
  local depth = ml.render { view = "depth" }
  near({ depth:pixel(2, 4), depth:pixel(7, 4), 0 }, { 1, 0.5, 0 })
  ml.settings { bounces = 256 }
end)

in_both("surface leaves globals for shade, and sees the time", function()
  head_on()
  spec.wall { shader = shader [[
    float start = 0.25, kept;
    void surface(inout Surface s) { kept = start + s.time + (gl_FrontFacing ? 0.125 : 9.0); }
    Lobes shade(Surface s, vec3 L) { return Lobes(vec3(kept / PI), vec3(0.0)); }]] }
  near(centre(), 0.375)
end)

in_both("a white surround gives back an own BRDF's albedo", function()
  ml.camera { ortho_height = 1 }
  ml.environment { intensity = 1 }
  local wall = spec.wall { base_color = { 0.2, 0.5, 0.9 }, shader = shader(LAMBERT) }
  near(centre(), { 0.2, 0.5, 0.9 }, 0.02)
  -- Head-on, the normalised Phong lobe gives back its weight, in whichever half it is returned.
  for _, lobes in ipairs { "vec3(0.0), lobe", "lobe, vec3(0.0)" } do
    for _, exponent in ipairs { 8, 3000 } do
      wall.material = { shininess = exponent, shader = shader([[Lobes shade(Surface s, vec3 L) {
        vec3 lobe = vec3(0.7 * (s.shininess + 2.0) / (2.0 * PI)) * pow(max(dot(reflect(-s.V, s.N), L), 0.0), s.shininess);
        lobe *= max(dot(s.N, L), 0.0);
        return Lobes(]] .. lobes .. "); }") }
      near(ml.render {}:mean(), 0.7, 0.05)
    end
  end
end)

in_both("an own BRDF passes light from behind", function()
  ml.camera { ortho_height = 1 }
  ml.environment { intensity = 1 }
  spec.wall { shader = shader "Lobes shade(Surface s, vec3 L) { return Lobes(vec3(0.4 / PI * max(-dot(s.N, L), 0.0)), vec3(0.0)); }" }
  near(ml.render {}:mean(), 0.4, 0.03)
end)

test("light bounces between own BRDFs as the series says", function()
  ml.camera { position = { 0, 0, 0.5 } }
  ml.sphere { radius = 2, material = { base_color = 0.5, emission = 1, shader = shader(LAMBERT) } }
  near(ml.render { renderer = "path", paths = 64 }:mean(), 2, 0.03)
  near(ml.render { indirect = true, size = 24 }:mean(), 2, 0.05)
end)

local UNIFORMS = [[
  const float PI = 3.0;
  #define TWICE(x) \
    (2.0 * (x))
  struct Lamp { vec3 tint; float power; sampler2D gobo; };
  uniform Lamp lamps[2];
  uniform mat3x2 rows;
  uniform uint bits = 5u;
  uniform bvec2 flags;]]

in_both("structs, arrays and matrices are set whole or in part", function()
  local image = ml.texture { size = 1, pixel = function() return 0.5, 0.25, 1 end }
  local paint = ml.material {
    shading = "unlit", base_color = 0,
    shader = surface([[s.emission = lamps[1].tint * lamps[1].power * texture(lamps[1].gobo, s.uv).rgb
      + vec3(rows * vec3(1, 10, 100), flags.y ? TWICE(PI) * float(bits) : 0.0);]], UNIFORMS),
    uniforms = { lamps = { { gobo = "checker" }, { tint = "white", power = 2, gobo = image } }, rows = { { 1, 2, 3 }, { 4, 5, 6 } } },
  }
  image = nil -- luacheck: ignore
  collectgarbage()
  spec.wall(paint)
  near(centre(), { 322, 654.5, 2 }, 1e-5)
  paint.uniforms.lamps[2].power = 4
  paint.uniforms.lamps[2].tint.z = 0.5
  paint.uniforms = { rows = { { 0, 0, 0 } }, flags = { false, true } }
  paint.uniforms.rows[2] = { 1, 0, 0 }
  near(centre(), { 2, 2, 32 }, 1e-5)
  assert(#paint.uniforms.lamps == 2 and paint.uniforms.lamps[2].power == 4 and paint.uniforms.lamps[3] == nil)
end)

in_both("each sampler of an array has its own image", function()
  local function even(r, g, b) return ml.texture { size = 1, pixel = function() return r, g, b end } end
  spec.wall {
    shading = "unlit", uniforms = { images = { even(1, 0, 0), even(0, 0.5, 0) } },
    shader = surface("s.base_color = texture(images[0], s.uv).rgb + texture(images[1], s.uv).rgb;", "uniform sampler2D images[2];"),
  }
  near(centre(), { 1, 0.5, 0 })
end)

test("no value that surface sets can harm the path tracer", function()
  ml.environment { intensity = 1 }
  head_on()
  local ball = ml.sphere {}
  local common = "N tangent bitangent clearcoat_normal V base_color emission sheen specular_tint translucency_color"
  local scalars = "roughness ior clearcoat clearcoat_roughness sheen_roughness anisotropy anisotropy_rotation iridescence film_thickness "
  for _, inside in ipairs { "metallic", "transmission dispersion attenuation_distance", "translucency" } do
    local body = common:gsub("%S+", "s.%0 = vec3(wild);") .. (scalars .. inside):gsub("%S+", "s.%0 = wild;")
    ball.material = { shader = surface("float wild = top / bottom; " .. body, "uniform float top, bottom;") }
    for _, fraction in ipairs { { 0, 0 }, { 1, 0 }, { -1, 0 }, { -3, 1 }, { 7, 1 } } do
      ball.material.uniforms = { top = fraction[1], bottom = fraction[2] }
      spec.within(ml.render { renderer = "path", paths = 4 }:max(), 0, 1e38)
    end
  end
end)

test("mistakes are named", function()
  local own = surface("", UNIFORMS)
  for words, uniforms in pairs {
    ["did you mean 'lamps.1.tint'"] = { lamps = { { tnt = 1 } } }, ["no uniform 'lamps.3'"] = { lamps = { {}, {}, {} } },
    ["rows.1 must be three numbers"] = { rows = { 1, 2 } }, ["a whole number from 0"] = { bits = -1 },
    ["its members, elements or rows"] = { lamps = 1 },
  } do
    spec.fails(words, ml.material, { shader = own, uniforms = uniforms })
  end
  for words, text in pairs {
    [".glsl:2: 'normal'"] = "void surface(inout Surface s) {\n s.normal = s.V; }",
    ["did you mean s.N?"] = "void surface(inout Surface s) { s.normal = s.V; }",
    ["did you mean 'roughness'?"] = "void surface(inout Surface s) { s.roughnes = 0.0; }",
    ["inout"] = "void surface(Surface s) {}",
    ["must define"] = "void Surface2() {}",
    ["is an effect"] = "vec3 effect(vec2 pixel) { return vec3(0.0); }",
    ["invalid directive"] = "#extension GL_GOOGLE_include_directive : enable\n#/**/include \"spec.lua\"\nvoid surface(inout Surface s) {}",
  } do
    spec.fails(words, ml.material, { shader = shader(text) })
  end
  local endless = surface "while (s.emission.x < 1.0) s.emission.x *= 2.0; s.base_color = s.emission;"
  spec.wall { shader = endless }
  spec.fails(endless:match "own%d+.glsl" .. ": a loop does not end", ml.render, { renderer = "path" })
  spec.fails("a loop does not end", ml.render, { renderer = "path", view = "albedo", size = 8 })
  spec.clear()
  local effect = shader "vec3 effect(vec2 p) { while (p.x > 0.0) p.x += 1.0; return p.xxx; }"
  spec.fails("a loop does not end", ml.render, { effect = effect })
end)

in_both("effects run in turn, before exposure, and leave float files alone", function()
  spec.wall(spec.glowing(0.125))
  local top = shader "uniform float gain; vec3 effect(vec2 p) { return picture(p) * (p.y == 0.5 && p.x < size.x / 2.0 ? gain : 0.0); }"
  local shift = shader "vec3 effect(vec2 p) { return picture(p - vec2(0.0, 1.5)) * normal(p).z * depth(p) / 3.0; }"
  ml.settings { effect = { top, shift }, effect_uniforms = { gain = 1 }, exposure = 1 }.effect_uniforms.gain = 4
  local image = ml.render {}
  near(spec.rgb(image, 1, 1), 0.125)
  near(spec.codes(image, 1, 1), 255)
  near(spec.codes(image, 1, 2), 188, 0.01) -- half of the top row
  near(spec.codes(image, 7, 1) + spec.codes(image, 1, 3), 0)
end)

test("the shipped effects do what they say", function()
  spec.wall(spec.glowing(0.5))
  local function linear(options, x, y) return spec.rgb(ml.image(ml.render(options):save "effect.png"), x, y) end
  near(linear({ size = 201, effect = "vignette", effect_uniforms = { vignette = 0.6 } }, 0, 0), 0.2, 0.03)
  local neutral = { contrast = 2, saturation = 0, shadow_tint = 1, highlight_tint = 0.5 }
  near(linear { effect = "color_grade", effect_uniforms = neutral }, 0.5 ^ 2 / 0.18 * (1 - 0.5 * 0.5 / 0.68), 0.02)
  ml.camera { ortho_height = 9 }
  ml.box { size = { 3, 3, 1 }, material = spec.glowing(0.5) }
  local outlined = { effect = "outline", effect_uniforms = { ink = 0 } }
  near(linear(outlined, 4, 4), 0.5, 0.02)
  near(linear(outlined, 3, 4), 0)
end)

test("noise keeps its ranges", function()
  ml.camera { ortho_height = 7 }
  spec.wall { shader = surface([[vec3 p = 9.0 * s.position + 0.3, cell = cellular_noise(p);
    s.base_color = vec3(1.0 + gradient_noise(p), 1.0 + fractal_noise(p, 4), cell.y >= cell.x ? cell.x : 9.0);]], '#include "noise.glsl"') }
  local drawn, traced = ml.render { size = 48, view = "albedo" }, ml.render { size = 48, view = "albedo", renderer = "path" }
  assert(drawn:diff(traced) < 1e-3)
  -- The mean distance to the nearest of random points, one to a unit volume, is 0.554; evener ones are a little nearer.
  near({ drawn:mean() }, { 1, 1, 0.52 }, 0.03)
  spec.within(drawn:max(), 1.5, 2)
end)

spec.run()
