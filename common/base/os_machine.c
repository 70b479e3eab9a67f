#include "base/os.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

cg_label cg_os_system()
{
    struct utsname names = {};
    cg_label label;
    uname(&names);
    cg_format(label.text, sizeof label.text, "%s %s %s", names.sysname, names.release,
              names.machine);
    return label;
}

cg_label cg_os_processor()
{
    char text[4096];
    cg_label label = {""};
    cg_os_read_text("/proc/cpuinfo", text, sizeof text);
    const char *line = strstr(text, "model name");
    if (line)
        sscanf(line, "model name : %63[^\n]", label.text);
    return label;
}

cg_label cg_os_utc(const char *strftime_format)
{
    time_t now = time(nullptr);
    struct tm parts;
    cg_label label;
    strftime(label.text, sizeof label.text, strftime_format, gmtime_r(&now, &parts));
    return label;
}

const char *const *cg_os_environment()
{
    return (const char *const *)environ;
}

/* The number that follows `key` in a file, or `otherwise` (for "max", say). */
static uint64_t number_in(const char *folder, const char *file, const char *key, uint64_t otherwise)
{
    char text[8192], *end = nullptr;
    cg_os_read_text(cg_path_of("%s/%s", folder, file).text, text, sizeof text);
    const char *at = strstr(text, key);
    if (!at)
        return otherwise;
    at += strlen(key);
    uint64_t number = strtoull(at, &end, 10);
    return end == at ? otherwise : number;
}

typedef struct {
    const char *line, *root, *limit, *usage, *reclaimable;
} cgroup_layout;

/* The least room in this process's control group and those above it. */
static uint64_t cgroup_room(const cgroup_layout *layout)
{
    char groups[4096];
    cg_os_read_text("/proc/self/cgroup", groups, sizeof groups);
    const char *group = strstr(groups, layout->line);
    uint64_t room = UINT64_MAX;
    if (!group)
        return room;
    group += strlen(layout->line);
    cg_path folder = cg_path_of("%s%.*s", layout->root, (int)strcspn(group, "\n"), group);
    for (; strlen(folder.text) >= strlen(layout->root); *strrchr(folder.text, '/') = '\0') {
        uint64_t limit = number_in(folder.text, layout->limit, "", UINT64_MAX);
        uint64_t usage = number_in(folder.text, layout->usage, "", 0);
        usage -= cg_min(usage, number_in(folder.text, "memory.stat", layout->reclaimable, 0));
        room = cg_min(room, limit - cg_min(limit, usage));
    }
    return room;
}

uint64_t cg_os_available_bytes()
{
    static const cgroup_layout layouts[] = {
        {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "\ninactive_file"},
        {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
         "total_inactive_file"},
    };
    uint64_t room = CG_KIB * number_in("/proc", "meminfo", "MemAvailable:", UINT64_MAX / CG_KIB);
    for (size_t i = 0; i < CG_COUNT(layouts); i++)
        room = cg_min(room, cgroup_room(&layouts[i]));
    return room;
}

static cpu_set_t allowed_processors()
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    return allowed;
}

uint64_t cg_os_cache_bytes()
{
    uint64_t largest = 0;
    long processors = sysconf(_SC_NPROCESSORS_CONF);
    for (int level = 2; level <= 4; level++) {
        uint64_t total = 0;
        for (long cpu = 0; cpu < processors; cpu++) {
            cg_path cache = cg_path_of("/sys/devices/system/cpu/cpu%ld/cache/index%d", cpu, level);
            /* A shared cache counts once, for the first processor that has it. */
            if (number_in(cache.text, "shared_cpu_list", "", UINT64_MAX) == (uint64_t)cpu)
                total += CG_KIB * number_in(cache.text, "size", "", 0);
        }
        largest = cg_max(largest, total);
    }
    return largest;
}

void *cg_os_allocate(size_t bytes)
{
    void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return nullptr;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void cg_os_release(void *memory, size_t bytes)
{
    if (memory)
        munmap(memory, bytes);
}

/* No power of two, or large buffers would compete for the same lines of a first cache. */
static constexpr size_t FENCE_BYTES = 258 * CG_MIB;

/* In whole pages of any size up to this. */
static size_t rounded(size_t bytes)
{
    const size_t page = 2 * CG_MIB;
    return (bytes + page - 1) / page * page;
}

void *cg_os_allocate_fenced(size_t bytes)
{
    char *all = mmap(nullptr, rounded(bytes) + 2 * FENCE_BYTES, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED)
        return nullptr;
    madvise(all + FENCE_BYTES, rounded(bytes), MADV_HUGEPAGE);
    if (mprotect(all + FENCE_BYTES, rounded(bytes), PROT_READ | PROT_WRITE) == 0)
        return all + FENCE_BYTES + rounded(bytes) - bytes;
    munmap(all, rounded(bytes) + 2 * FENCE_BYTES);
    return nullptr;
}

void cg_os_release_fenced(void *memory, size_t bytes)
{
    if (memory)
        munmap((char *)memory + bytes - rounded(bytes) - FENCE_BYTES,
               rounded(bytes) + 2 * FENCE_BYTES);
}

unsigned cg_os_processors(bool *masked)
{
    cpu_set_t allowed = allowed_processors();
    int count = CPU_COUNT(&allowed);
    if (masked)
        *masked = count > 0 && count < sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

unsigned cg_os_cores()
{
    cpu_set_t allowed = allowed_processors(), cores;
    CPU_ZERO(&cores);
    for (unsigned cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        cg_path topology = cg_path_of("/sys/devices/system/cpu/cpu%u/topology", cpu);
        CPU_SET(number_in(topology.text, "thread_siblings_list", "", 0), &cores);
    }
    return (unsigned)CPU_COUNT(&cores);
}

typedef struct {
    cpu_set_t allowed;
    size_t next;
    bool pinned;
} placement;

static void place_thread(const char *path, void *context)
{
    placement *place = context;
    pid_t thread = (pid_t)strtol(strrchr(path, '/') + 1, nullptr, 10);
    if (thread == gettid())
        return;
    cpu_set_t mask = place->allowed;
    if (place->pinned) {
        while (!CPU_ISSET(place->next % CPU_SETSIZE, &place->allowed))
            place->next++;
        CPU_ZERO(&mask);
        CPU_SET(place->next % CPU_SETSIZE, &mask);
        place->next++;
    }
    sched_setaffinity(thread, sizeof mask, &mask);
}

void cg_os_pin_other_threads(bool pinned)
{
    placement place = {.allowed = allowed_processors(), .pinned = pinned};
    if (CPU_COUNT(&place.allowed) > 0)
        cg_os_each_file("/proc/self/task", "*", place_thread, &place);
}

static double used_seconds(int who)
{
    struct rusage usage = {};
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

double cg_os_own_seconds()
{
    return used_seconds(RUSAGE_SELF);
}

double cg_os_foreign_seconds()
{
    enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL };
    cpu_set_t allowed = allowed_processors();
    uint64_t ticks = 0;
    char line[256];
    FILE *stat = fopen("/proc/stat", "re");
    if (!stat)
        return 0;
    while (fgets(line, sizeof line, stat) && strncmp(line, "cpu", 3) == 0) {
        char *at = nullptr;
        size_t cpu = strtoul(line + 3, &at, 10);
        if (line[3] == ' ' || !CPU_ISSET(cpu, &allowed))
            continue;
        for (int field = USER; field <= STEAL; field++) {
            uint64_t count = strtoull(at, &at, 10);
            ticks += field == IDLE || field == IOWAIT ? 0 : count;
        }
    }
    fclose(stat);
    return (double)ticks / (double)sysconf(_SC_CLK_TCK) - cg_os_own_seconds() -
           used_seconds(RUSAGE_CHILDREN);
}

void cg_os_sleep(double seconds)
{
    struct timespec span = {(time_t)seconds, (long)(1e9 * fmod(seconds, 1))};
    nanosleep(&span, nullptr);
}
