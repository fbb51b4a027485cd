// UV (0, 0) is an image's bottom left, but its rows are stored from the top.
vec2 to_image_uv(vec2 uv) { return vec2(uv.x, 1.0 - uv.y); }
