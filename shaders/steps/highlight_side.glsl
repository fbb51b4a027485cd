// A lobe about the mirror direction does not end at the horizon by itself.
float highlight_side(float n_dot_l) { return n_dot_l > 0.0 ? 1.0 : 0.0; }
