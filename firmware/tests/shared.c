#include "world.h"

#include <stdio.h>
#include <stdlib.h>

bool has_shared_folder(void) {
    const char *folder = getenv("ROOST_SHARED");
    if (!folder || !*folder) {
        puts("ROOST_SHARED is not set, so there are no vectors");
    }
    return folder && *folder;
}

const char *shared_file(const char *path) {
    static char texts[1 << 20];
    static size_t used;
    char name[4096];
    (void)snprintf(name, sizeof name, "%s/%s", getenv("ROOST_SHARED"), path);
    FILE *file = fopen(name, "rb");
    assert_non_null(file);
    char *start = texts + used;
    used += fread(start, 1, sizeof texts - 1 - used, file) + 1;
    assert_true(feof(file) && fclose(file) == 0);
    return start;
}

const char *after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    if (!found) {
        fail_msg("the vectors have no %s", mark);
    }
    return found + strlen(mark);
}

blob json_hex(const char *text, const char *name) {
    char mark[80];
    (void)snprintf(mark, sizeof mark, "\"%s\": \"", name);
    return hex(after(text, mark));
}
