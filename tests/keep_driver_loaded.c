// For sanitized builds. Were the driver unloaded before the leak check, what its globals hold would count as
// leaked.
#include <dlfcn.h>

int dlclose(void *handle) { return 0; }
