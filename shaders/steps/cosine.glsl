// A surface gets no light from behind.
float lit_cosine(float n_dot_l) { return max(n_dot_l, 0.0); }
