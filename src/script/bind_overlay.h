// ml.text, ml.line and ml.arrow.
#pragma once

#include "script/binding.h"

int draw_text(lua_State *L);
int draw_line(lua_State *L);
int draw_arrow(lua_State *L);
