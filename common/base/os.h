/* Every call to the operating system. A port to another system replaces the os_*.c files.
 * Functions that return bool leave the cause of a failure in errno. */
#ifndef CG_OS_H
#define CG_OS_H

#include "base/text.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* Processes (os_process.c) */

typedef struct {
    char text[4096];
} cg_path;

typedef struct {
    int pid;     /* 0 when there is no process */
    int channel; /* two-way, and apart from the child's stdout */
    int log;     /* a nameless file that takes the child's stdout and stderr */
} cg_process;

typedef enum { CG_IO_DONE, CG_IO_CLOSED, CG_IO_TIMEOUT, CG_IO_INTERRUPTED } cg_io;

#define CG_NO_DEADLINE INFINITY

/* Seconds on a clock that never steps. */
double cg_os_seconds();

cg_path cg_os_own_path();

/* A file that is installed with the programs, in share/clgauge beside their folder. */
cg_path cg_os_shared_path(const char *name);

/* The executable or the shared library that holds this code. */
cg_path cg_os_code_path();
/* A function of a library that is loaded, or nullptr. */
void (*cg_os_function(const char *name))();

/* Starts argv[0], found on PATH, without a shell. `settings` is a null-ended list of NAME=VALUE
 * that override the environment. */
bool cg_os_spawn(cg_process *process, const char *const *argv, const char *const *settings);

/* Gives the process `grace_s` to end by itself, then kills it and what it started. Returns
 * whether it succeeded, and says how it ended. Its log stays readable until cg_os_forget(). */
bool cg_os_stop(cg_process *process, double grace_s, cg_label *ending);
void cg_os_forget(cg_process *process);

/* Moves what the process has printed (the end of it, if it is long) into `out`. */
void cg_os_take_log(const cg_process *process, char *out, size_t capacity);

/* In a spawned child: arranges to die with the parent, and returns the channel to it. */
int cg_os_join_parent();

bool cg_os_send(int channel, const void *data, size_t bytes);
cg_io cg_os_receive(int channel, void *data, size_t bytes, double deadline_s);

/* From here on, Ctrl-C and SIGTERM end waits with CG_IO_INTERRUPTED instead of the process. */
void cg_os_catch_interrupts();
bool cg_os_interrupted();

/* The dynamic loader's complaint about a library, or nullptr if it loads. */
const char *cg_os_library_problem(const char *library);

/* Calls `work` for 0 to count - 1, each in a thread of its own, and waits for them all. */
static constexpr int CG_MOST_THREADS = 64;
bool cg_os_in_threads(size_t count, void (*work)(size_t index, void *context), void *context);

/* Files (os_files.c) */

CG_PRINTF(1) cg_path cg_path_of(const char *format, ...);
cg_path cg_path_parent(const char *path);
const char *cg_path_name(const char *path); /* its last part */

bool cg_os_exists(const char *path);
bool cg_os_is_folder(const char *path);
bool cg_os_is_terminal(FILE *stream);
bool cg_os_may_use(const char *path); /* for reading and writing */

/* Creates a folder and its parents. Fails with EEXIST if the last one is there already. */
bool cg_os_make_folder(const char *path);

/* A new folder of this user's own; empty on failure. The second removes it with its content. */
cg_path cg_os_temporary_folder();
void cg_os_remove_folder(const char *path);

/* The same file without links or dots in its path, if there is such a file. */
cg_path cg_os_resolve(const char *path);

/* Calls `visit` for each entry of a folder whose name matches a glob, in name order, and returns
 * how many there were. `visit` may be nullptr. */
size_t cg_os_each_file(const char *folder, const char *pattern,
                       void (*visit)(const char *path, void *context), void *context);

/* The first path that matches a glob; empty if none does. */
cg_path cg_os_first_match(const char *pattern);

/* The start of a text file; false, and an empty string, if it cannot be read. */
bool cg_os_read_text(const char *path, char *out, size_t capacity);

/* A whole file with a NUL after it, to be freed; nullptr if it cannot be read. */
char *cg_os_read_file(const char *path, size_t *bytes);
/* A large file's bytes, to read until cg_os_release(); nullptr if it cannot be read or is empty. */
const void *cg_os_map_file(const char *path, size_t *bytes);
/* Creates an empty file. Fails with EEXIST if there is one. */
bool cg_os_claim_file(const char *path);

/* These three change the file wholly or not at all. */
bool cg_os_append_file(const char *path, const void *data, size_t bytes);
bool cg_os_replace_file(const char *path, const void *data, size_t bytes);
bool cg_os_replace_link(const char *path, const char *target);

/* The machine (os_machine.c) */

cg_label cg_os_system(); /* "Linux 6.1.0 x86_64" */
cg_label cg_os_processor();
cg_label cg_os_utc(const char *strftime_format);
const char *const *cg_os_environment();

/* Memory that this process can still take, within its container's limit. */
uint64_t cg_os_available_bytes();

/* All last-level caches together; 0 if unknown. */
uint64_t cg_os_cache_bytes();

/* Page-aligned memory, on huge pages where the system grants them. */
void *cg_os_allocate(size_t bytes);
void cg_os_release(void *memory, size_t bytes);
/* Memory that ends where a long stretch begins that no access survives. */
void *cg_os_allocate_fenced(size_t bytes);
void cg_os_release_fenced(void *memory, size_t bytes);

/* How many processors this process may use, and whether a mask hides others. */
unsigned cg_os_processors(bool *masked);

/* How many cores those processors belong to, as far as the system knows. */
unsigned cg_os_cores();

/* Gives each thread but the caller one allowed processor of its own, or frees them again. */
void cg_os_pin_other_threads(bool pinned);

/* Processor seconds that this process has used so far, in all its threads. */
double cg_os_own_seconds();

/* Processor seconds that other programs have used so far on the allowed processors. Only
 * differences mean anything, and they come in steps of a clock tick. */
double cg_os_foreign_seconds();

void cg_os_sleep(double seconds);

#endif
