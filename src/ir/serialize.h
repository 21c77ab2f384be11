/* A kernel as bytes. They depend only on what the kernel holds, not on how it came to hold it. */
#ifndef PLM_IR_SERIALIZE_H
#define PLM_IR_SERIALIZE_H

#include "base/bytes.h"
#include "ir/kernel.h"

/* The current job frees the results. */
Text *kernel_serialize(const Kernel *kernel);
/* A kernel with only the name, arguments, hidden sizes, assumptions and requirements. */
Text *kernel_serialize_signature(const Kernel *kernel);
Kernel *kernel_deserialize(Bytes bytes);

/* Neither looks at where in the source text a statement was. */
Digest kernel_digest(const Kernel *kernel);
bool kernel_equal(const Kernel *left, const Kernel *right);

#endif
