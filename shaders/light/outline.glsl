// Integrates a simple lobe over a lamp's outline. The simple lobes are the cosine and GGX's visible normals. Stretching
// the half vectors by 1 / alpha turns the latter into a cosine too (Heitz 2018), so Lambert's formula for a polygon
// serves both, with no fitted table.

// A flat lamp in a lobe's own space, where the normal is +Z. A ball is the disc that covers it.
struct Panel {
  vec3 centre, across, up;  // the last two reach from its centre to its rim
  bool is_round;
};

struct GlossyLobe {
  vec3 V;
  vec2 alphas;
};

// Vector form factors. Their sign is that of the outline's turn.
struct FormFactors {
  vec3 matte, gloss;
};

// Where a ray meets the panel's plane, from -1 to 1 within the panel.
vec2 place_on_panel(Panel panel, vec3 ray) {
  vec3 normal = cross(panel.across, panel.up);
  float travel = dot(panel.centre, normal) / dot(ray, normal);
  vec3 aside = travel > 0.0 && travel < 1e20 ? ray * travel - panel.centre : ray * (1e3 * length(panel.centre));
  return vec2(dot(aside, panel.across) / dot(panel.across, panel.across),
              dot(aside, panel.up) / dot(panel.up, panel.up));
}

// The cosine and sine of the angle between the points of a round outline, and how far outside the rim they lie so that
// it keeps its area.
vec3 round_step(int stride) {
  return stride == 1 ? vec3(0.9238795, 0.3826834, 1.0130) : vec3(0.7071068, 0.7071068, 1.0539);
}

// From 0 to 1: how much it matters just where the lobe's peak lies beside a rectangle.
float nearness_of(vec2 peak) { return clamp(2.5 - max(abs(peak.x), abs(peak.y)), 0.0, 1.0); }

vec2 place_on_rectangle(vec2 peak, int index) {
  float sign = (index & 8) == 0 ? 1.0 : -1.0, along = float(index & 3) * 0.5;
  bool is_level = (index & 4) != 0;
  float nearest = clamp(sign * (is_level ? -peak.x : peak.y), -0.9, 0.9);
  float onward = nearest + (along - 1.0) * (along < 1.0 ? 1.0 + nearest : 1.0 - nearest);
  return sign * (is_level ? vec2(-onward, 1.0) : vec2(1.0, onward));
}

// An edge's term of Lambert's formula, over 2π. The ratio of its angle to the sine is Hill and Heitz's fit (2016).
vec3 edge_term(vec3 from, vec3 to) {
  vec3 normal = cross(from, to - from);
  float cosine = dot(from, to), x = abs(cosine);
  float ratio = (0.8543985 + (0.4965155 + 0.0145206 * x) * x) / (3.4175940 + (4.1616724 + x) * x);
  return normal * (cosine > 0.0 ? ratio : 0.5 * inversesqrt(max(dot(normal, normal), 1e-14)) - ratio);
}

// The place where the horizon crosses a round panel that is nearest to the peak.
vec2 foot_of_peak(Panel panel, vec2 peak, vec2 climb) {
  vec2 middle = -climb * panel.centre.z, along = normalize(vec2(-climb.y, climb.x) + 1e-15);
  float half_chord = sqrt(max(1.0 - dot(middle, middle), 0.0));
  return middle + along * clamp(dot(peak, along), -half_chord, half_chord);
}

// Of the part of the panel that is above the horizon, from each `stride` of 16 points.
//
// Straight edges are curves among the half vectors, so the outline has a point wherever it is nearest to the lobe's
// peak: a mirror then shows its true shape. Far from the peak, even steps follow the curves best. Where the outline
// crosses the horizon it gets one more point, and its points below slide up the panel to the horizon; a round one's
// gather there under the peak.
FormFactors form_factors(Panel panel, GlossyLobe lobe, vec2 peak, int stride, bool is_wanted) {
  vec3 step = round_step(stride);
  vec2 on_circle = normalize(peak + vec2(1e-6, 0.0)) * step.z, focus = peak * nearness_of(peak);
  vec2 slope = vec2(panel.across.z, panel.up.z), climb = slope / max(dot(slope, slope), 1e-30);
  vec2 shrink = 1.0 / lobe.alphas, last = vec2(0.0), foot = foot_of_peak(panel, peak, climb);
  float gathering = -1.5 / max(length(slope) - panel.centre.z, 1e-20);
  FormFactors sums = FormFactors(vec3(0.0), vec3(0.0));
  vec3 last_L = vec3(0.0), last_H = vec3(0.0);
  float last_height = 0.0;
  int i = 0;
  do {
    vec2 place = panel.is_round ? on_circle : place_on_rectangle(focus, i);
    float height = panel.centre.z + dot(place, slope);
    bool crosses = height * last_height < 0.0;
    last = crosses ? mix(last, place, last_height / (last_height - height)) : place;
    last_height = crosses ? 0.0 : height;
    place = last - climb * min(last_height, 0.0);
    if (panel.is_round) place = mix(place, foot, clamp(last_height * gathering, 0.0, 1.0));
    vec3 L = normalize(panel.centre + panel.across * place.x + panel.up * place.y);
    vec3 H = normalize((L + lobe.V) * vec3(shrink, 1.0));
    sums.matte += edge_term(last_L, L);  // the first, from nowhere, adds nothing
    sums.gloss += edge_term(last_H, H);
    last_L = L;
    last_H = H;
    if (!crosses) on_circle = on_circle * step.x + vec2(-on_circle.y, on_circle.x) * step.y;
    i += crosses ? 0 : stride;
  } while (i <= 16 && is_wanted);
  return sums;
}
