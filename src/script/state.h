// ml.state: plain data that one run of a script hands to the next, as the text of a Lua table.
#pragma once

#include "script/binding.h"

// Gives `ml`, which is on top of the stack, the table that script_save_state described; for NULL, an empty one.
void state_open(lua_State *L, const char *text);
