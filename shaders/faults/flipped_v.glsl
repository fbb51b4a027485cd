// The mistake: forgetting that image files start with their top row.
vec2 to_image_uv(vec2 uv) { return uv; }
