/* Helpers for shared libraries that are loaded with dlopen on first use. */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* The file name of a library, given its major version as a number or a macro. */
#define LIBRARY_FILE(name, major) "lib" name ".so." TEXT_OF(major)
#define TEXT_OF(number) #number

/* Sets the function pointer at `pointer`, to NULL if the library has no such name. */
static inline bool find_function(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}
