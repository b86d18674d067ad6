#include "cli/paths.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

const char *shown_input(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static bool is_one_file(const char *first, const char *second, mode_t type) {
    struct stat one;
    struct stat other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && (one.st_mode & S_IFMT) == type &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool is_same_file(const char *first, const char *second) {
    return is_one_file(first, second, S_IFREG);
}

/* Returns the last part of a path, and writes its folder to the PATH_MAX bytes of `folder`. */
static const char *split_path(const char *path, char *folder) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    snprintf(folder, PATH_MAX, "%.*s.", (int)(name - path), path);
    return name;
}

bool is_same_output(const char *first, const char *second) {
    if (!first || !second) {
        return false;
    }
    if (is_standard_output(first) || is_standard_output(second)) {
        return is_standard_output(first) && is_standard_output(second);
    }
    char folders[2][PATH_MAX];
    bool same_name = strcmp(split_path(first, folders[0]), split_path(second, folders[1])) == 0;
    return is_same_file(first, second) ||
           (same_name && is_one_file(folders[0], folders[1], S_IFDIR));
}
