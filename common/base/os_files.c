#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <glob.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

cg_path cg_path_of(const char *format, ...)
{
    cg_path path;
    va_list args;
    va_start(args, format);
    vsnprintf(path.text, sizeof path.text, format, args);
    va_end(args);
    return path;
}

cg_path cg_path_parent(const char *path)
{
    cg_path copy = cg_path_of("%s", path);
    return cg_path_of("%s", dirname(copy.text));
}

const char *cg_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

bool cg_os_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool cg_os_is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool cg_os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool cg_os_may_use(const char *path)
{
    return access(path, R_OK | W_OK) == 0;
}

bool cg_os_make_folder(const char *path)
{
    cg_path partial = cg_path_of("%s", path);
    for (char *slash = strchr(partial.text, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (partial.text[0] && mkdir(partial.text, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return mkdir(path, 0777) == 0;
}

cg_path cg_os_temporary_folder()
{
    const char *parent = getenv("TMPDIR");
    cg_path path = cg_path_of("%s/clgauge-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(path.text) ? path : (cg_path){""};
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    remove(path);
    return 0;
}

void cg_os_remove_folder(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

cg_path cg_os_resolve(const char *path)
{
    cg_path resolved;
    return realpath(path, resolved.text) ? resolved : cg_path_of("%s", path);
}

size_t cg_os_each_file(const char *folder, const char *pattern,
                       void (*visit)(const char *path, void *context), void *context)
{
    struct dirent **entries = nullptr;
    size_t matches = 0;
    int count = scandir(folder, &entries, nullptr, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (fnmatch(pattern, name, FNM_PERIOD) == 0) {
            matches++;
            if (visit)
                visit(cg_path_of("%s/%s", folder, name).text, context);
        }
        free(entries[i]);
    }
    free(entries);
    return matches;
}

cg_path cg_os_first_match(const char *pattern)
{
    glob_t matches = {};
    cg_path path = cg_path_of("%s", glob(pattern, 0, nullptr, &matches) ? "" : matches.gl_pathv[0]);
    globfree(&matches);
    return path;
}

bool cg_os_read_text(const char *path, char *out, size_t capacity)
{
    out[0] = '\0';
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): fread gives no more than it is asked */
    out[fread(out, 1, capacity - 1, file)] = '\0';
    bool whole = !ferror(file);
    fclose(file);
    return whole;
}

char *cg_os_read_file(const char *path, size_t *bytes)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return nullptr;
    /* A pipe could be read by only one of the processes that need it. */
    errno = S_ISDIR(facts.st_mode) ? EISDIR : ESPIPE;
    FILE *file = S_ISREG(facts.st_mode) ? fopen(path, "re") : nullptr;
    if (!file)
        return nullptr;
    *bytes = (size_t)facts.st_size;
    char *content = calloc(*bytes + 1, 1);
    if (content && fread(content, 1, *bytes, file) != *bytes) {
        free(content);
        content = nullptr;
    }
    fclose(file);
    return content;
}

const void *cg_os_map_file(const char *path, size_t *bytes)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return nullptr;
    *bytes = (size_t)lseek(file, 0, SEEK_END);
    void *content = mmap(nullptr, *bytes, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    close(file);
    return content == MAP_FAILED ? nullptr : content;
}

bool cg_os_claim_file(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file >= 0 && close(file) == 0;
}

bool cg_os_append_file(const char *path, const void *data, size_t bytes)
{
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    off_t before = lseek(file, 0, SEEK_END);
    for (const char *at = data; bytes > 0;) {
        ssize_t written = write(file, at, bytes);
        if (written < 0) {
            int cause = errno;
            if (ftruncate(file, before) == 0)
                errno = cause;
            close(file);
            return false;
        }
        at += written;
        bytes -= (size_t)written;
    }
    return close(file) == 0;
}

static cg_path draft_of(const char *path)
{
    cg_path draft = cg_path_of("%s.%d.new", path, (int)getpid());
    unlink(draft.text);
    return draft;
}

static bool publish(bool drafted, const char *draft, const char *path)
{
    if (drafted && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

bool cg_os_replace_file(const char *path, const void *data, size_t bytes)
{
    cg_path draft = draft_of(path);
    return publish(cg_os_append_file(draft.text, data, bytes), draft.text, path);
}

bool cg_os_replace_link(const char *path, const char *target)
{
    cg_path draft = draft_of(path);
    return publish(symlink(target, draft.text) == 0, draft.text, path);
}
