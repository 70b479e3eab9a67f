#include "run/remote.h"

#include "device/quirks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool cg_remote_start(cg_process *worker, const char *library, const char *const *arguments,
                     const char *caches, cg_error *error)
{
    /* ocl-icd takes a library in the first variable and ignores the second. The Khronos loader
     * finds no folder in the first, and takes the second. */
    cg_path vendors = cg_path_of("OCL_ICD_VENDORS=%s", library);
    cg_path filenames = cg_path_of("OCL_ICD_FILENAMES=%s", library);
    cg_label threads = cg_quirk_thread_setting();
    cg_path self = cg_os_own_path();
    cg_path moved[CG_CACHE_VARIABLES];
    const char *settings[CG_CACHE_VARIABLES + 4] = {vendors.text, filenames.text};
    size_t count = 2;
    for (size_t i = 0; caches && i < CG_CACHE_VARIABLES; i++) {
        moved[i] = cg_path_of("%s=%s", cg_quirk_cache_variables[i], caches);
        settings[count++] = moved[i].text;
    }
    settings[count] = threads.text[0] ? threads.text : nullptr;
    const char *argv[CG_MOST_ARGUMENTS + 4] = {self.text, CG_WORKER_FLAG, library};
    for (size_t i = 0; arguments && arguments[i] && i < CG_MOST_ARGUMENTS; i++)
        argv[3 + i] = arguments[i];
    return cg_os_spawn(worker, argv, settings) ||
           cg_error_set(error, "cannot start a worker: %s", strerror(errno));
}

static cg_status await(cg_process *worker, void *message, size_t bytes, double deadline_s,
                       const char *doing, cg_error *problem)
{
    cg_io result = cg_os_receive(worker->channel, message, bytes, deadline_s);
    if (result == CG_IO_DONE)
        return CG_OK;
    cg_label ending = {""};
    cg_os_stop(worker, result == CG_IO_CLOSED ? 1 : 0, &ending);
    memset(message, 0, bytes);
    if (result == CG_IO_CLOSED)
        cg_error_set(problem, "the driver's process ended while %s: %s", doing, ending.text);
    else
        cg_error_set(problem, "no answer within the time limit while %s", doing);
    return result == CG_IO_CLOSED ? CG_CRASHED : CG_TIMEOUT;
}

cg_status cg_remote_list(cg_process *worker, double deadline_s, cg_listing *listing,
                         cg_device **devices, cg_error *problem)
{
    static const char doing[] = "listing devices";
    *devices = nullptr;
    cg_status status = await(worker, listing, sizeof *listing, deadline_s, doing, problem);
    if (status != CG_OK)
        return status;
    *devices = calloc(listing->device_count + 1, sizeof **devices);
    if (!*devices) {
        cg_error_set(problem, "out of memory");
        return CG_FAILED;
    }
    return await(worker, *devices, listing->device_count * sizeof **devices, deadline_s, doing,
                 problem);
}

/* A failed send shows as a closed channel when the answer is awaited. */

void cg_remote_open(cg_process *worker, const cg_open_request *request, cg_open_reply *reply)
{
    cg_os_send(worker->channel, request, sizeof *request);
    cg_status lost = await(worker, reply, sizeof *reply, cg_os_seconds() + request->timeout_s,
                           "opening the device", &reply->problem);
    if (lost != CG_OK)
        reply->status = lost;
}

void cg_remote_measure(cg_process *worker, const cg_request *request, double timeout_s,
                       cg_outcome *outcome)
{
    cg_os_send(worker->channel, request, sizeof *request);
    cg_status lost = await(worker, outcome, sizeof *outcome, cg_os_seconds() + timeout_s,
                           "measuring", &outcome->note);
    if (lost != CG_OK)
        outcome->status = lost;
}
