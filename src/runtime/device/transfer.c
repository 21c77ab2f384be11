#include "runtime/device/transfer.h"

#include <stdlib.h>

Address view_upload(const Device *device, const View *view) {
    int64_t bytes = view->end - view->first;
    void *memory = device_allocate_for_job(device, bytes);
    device->driver->write(device, (Address){memory, 0}, view->data + view->first, bytes);
    return (Address){memory, -view->first};
}

/* A written view does not overlap itself, so this product cannot pass its span. */
static bool has_gaps(const View *view) {
    int64_t bytes = view->item_size;
    for (int axis = 0; axis < view->rank; axis++)
        bytes *= view->shape[axis];
    return bytes != view->end - view->first;
}

static void copy_elements(const View *view, int axis, char *target, const char *source) {
    int64_t stride = view->strides[axis];
    bool is_last = axis == view->rank - 1;
    if (is_last && stride == view->item_size) {
        memcpy(target, source, (size_t)(stride * view->shape[axis]));
        return;
    }
    for (int64_t index = 0; index < view->shape[axis]; index++) {
        if (is_last)
            memcpy(target + index * stride, source + index * stride, (size_t)view->item_size);
        else
            copy_elements(view, axis + 1, target + index * stride, source + index * stride);
    }
}

void view_download(const Device *device, const View *view, Address copy) {
    int64_t bytes = view->end - view->first;
    Address start = {copy.memory, copy.offset + view->first};
    if (!has_gaps(view)) {
        device->driver->read(device, view->data + view->first, start, bytes);
        return;
    }
    char *span = malloc((size_t)bytes);
    if (!span)
        fail_memory();
    job_defer(free, span);
    device->driver->read(device, span, start, bytes);
    copy_elements(view, 0, view->data, span - view->first);
}
