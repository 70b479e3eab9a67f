#include "measure/worker.h"

#include "base/os.h"
#include "device/listing.h"
#include "measure/measure.h"

#include <locale.h>
#include <stdlib.h>

typedef struct {
    int channel;
    cg_listing listing;
    cg_session session;
    cg_outcome outcome;
} worker;

static bool await(const worker *self, void *message, size_t bytes)
{
    return cg_os_receive(self->channel, message, bytes, CG_NO_DEADLINE) == CG_IO_DONE;
}

static bool send_listing(worker *self, const char *library)
{
    cg_listing_query(&self->listing, library);
    bool sent = cg_os_send(self->channel, &self->listing, sizeof self->listing);
    for (size_t i = 0; i < self->listing.device_count && sent; i++) {
        cg_listing_describe(&self->listing, i, &self->session.device);
        sent = cg_os_send(self->channel, &self->session.device, sizeof self->session.device);
    }
    return sent;
}

static bool open_device(worker *self)
{
    cg_session *session = &self->session;
    cg_open_request request;
    cg_open_reply reply;
    if (!await(self, &request, sizeof request) || request.device >= self->listing.device_count)
        return false;
    cg_listing_describe(&self->listing, request.device, &session->device);
    session->handle = self->listing.handles[request.device];
    cg_format(session->device.id, sizeof session->device.id, "%s", request.id.text);
    session->mode = request.mode;
    session->timeout_s = request.timeout_s;
    session->precompiling = request.precompiling;
    cg_session_open(session, &reply);
    return cg_os_send(self->channel, &reply, sizeof reply);
}

int cg_worker_main(const char *library, const cg_program *const *programs)
{
    /* This thread's own locale holds even if a driver sets the process's. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    uselocale(plain);
    worker *self = calloc(1, sizeof *self);
    if (!self)
        return CG_EXIT_FAILED;
    self->session.library = library;
    self->channel = cg_os_join_parent();
    bool serving = self->channel >= 0 && send_listing(self, library) && open_device(self);
    for (cg_request request; serving && await(self, &request, sizeof request);) {
        const cg_case *of = &programs[request.program]->cases[request.index];
        cg_measure(&self->session, of, request.x, &self->outcome);
        self->outcome.missed_cache = self->session.missed_cache;
        serving = cg_os_send(self->channel, &self->outcome, sizeof self->outcome);
    }
    free(self);
    return serving ? CG_EXIT_OK : CG_EXIT_FAILED;
}
