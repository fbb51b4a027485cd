// The mistake: the far side is lit like the near one.
float lit_cosine(float n_dot_l) { return abs(n_dot_l); }
