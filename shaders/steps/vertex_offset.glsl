// The camera's position was subtracted in doubles, before the model matrix became floats.
vec3 vertex_offset(vec3 offset) { return offset; }
