// What moonlit has in place of the words of three.js, LÖVE and Blender. "Did you mean" goes by spelling, and would
// lead those words astray.
#pragma once

// `scope` is a type's name, a family's, "ml" for a function, "callback" or "key". Letter case and underscores do
// not matter, so castShadow is cast_shadow. NULL if there is none.
const char *advice_for(const char *scope, const char *word);
