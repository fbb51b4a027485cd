// The mistake: the screen decodes what was never encoded, so mid tones go dark.
vec3 encode_for_screen(vec3 linear) { return linear; }
