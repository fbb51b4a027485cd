// The mistake: a light behind the surface still makes a highlight.
float highlight_side(float n_dot_l) { return 1.0; }
