// Which terms make each view, and the view's image from a film.
#pragma once

#include "trace/film.h"

Gather view_gather(View view);
// The layers that the settings' view is read from, and those to start a film with, which serve other views too.
Layers view_layers(const Settings *settings);
Layers view_roomy_layers(const Settings *settings);

// Pixels that have no paths yet are taken from `coarse`.
Image *view_image(const Film *film, const Film *coarse, const Settings *settings, Error *error);
// One term of a finished film, as RGB.
Image *term_image(const Film *film, Term term, Error *error);
