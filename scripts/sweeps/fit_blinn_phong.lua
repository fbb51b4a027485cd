-- Searches for the Blinn-Phong material that looks most like a GGX one:
--   moonlit run sweeps/fit_blinn_phong --set roughness=0.4 -o fit
local roughness = ml.param("roughness", 0.5, { min = 0.2, max = 1 })

ml.settings { size = { 96, 96 }, samples = 1 }
ml.camera { ortho_height = 2.2 }
ml.directional_light { to_light = { -0.5, 0.6, 1 }, intensity = 2.5 }

local ggx = ml.material { base_color = "#3060b0", roughness = roughness }
local fit = ml.material { diffuse = ggx.base_color * 0.96 } -- 4% is reflected before it can enter
local ball = ml.sphere { material = ggx }
local goal = ml.render {}
ball.material = fit

---Golden-section search for the least cost between two bounds.
---@param low number
---@param high number
---@param cost fun(x: number): number
---@return number x, number cost
local function minimize(low, high, cost)
  local ratio = (math.sqrt(5) - 1) / 2
  local a, b = high - ratio * (high - low), low + ratio * (high - low)
  local cost_a, cost_b = cost(a), cost(b)
  for _ = 1, 12 do
    if cost_a < cost_b then
      high, b, cost_b = b, a, cost_a
      a = high - ratio * (high - low)
      cost_a = cost(a)
    else
      low, a, cost_a = a, b, cost_b
      b = low + ratio * (high - low)
      cost_b = cost(b)
    end
  end
  return a, cost(a) -- which also leaves the material at its best
end

local _, rmse = minimize(0, 12, function(log_shininess)
  fit.shininess = 2 ^ log_shininess
  return select(2, minimize(0, 1, function(specular)
    fit.specular = specular
    return ml.render {}:diff(goal)
  end))
end)
print(("shininess %.1f, specular %.3f, RMSE %.4f"):format(fit.shininess, fit.specular.x, rmse))
print(("the rule 2/r^4 - 2 gives shininess %.1f"):format(ggx.shininess))

local large = { size = { 360, 360 }, samples = 4 }
local fitted = ml.render(large)
ball.material = ggx
local labels = { ("GGX, roughness %g"):format(roughness), ("Blinn-Phong, shininess %.0f"):format(fit.shininess) }
print(ml.sheet { images = { ml.render(large), fitted }, labels = labels }:save "fit.png")
