/* Host arrays on a device. All that an array spans is copied, so the kernel sees its strides. */
#ifndef PLM_RUNTIME_DEVICE_TRANSFER_H
#define PLM_RUNTIME_DEVICE_TRANSFER_H

#include "runtime/device/device.h"
#include "runtime/overlap.h"

/* Where the element with all indices 0 then is. The current job frees the memory. */
Address view_upload(const Device *device, const View *view);
/* Changes only the view's elements, since what lies between them belongs to others. */
void view_download(const Device *device, const View *view, Address copy);

#endif
