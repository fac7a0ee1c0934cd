/* A collection, read from a file and split in memory, which must agree. */
#include "tests/fuzz/fuzz.h"

#include "jit/engines/superpmi/mch_index.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text collection = {(const char *)data, size};
    g_autoptr(GArray) records = mch_split(collection, NULL);

    struct fuzz_file file = fuzz_file_of(collection);
    struct mch_index index;
    if (mch_index_read(&index, file.path, NULL, NULL, NULL))
        g_assert(records && records->len == index.contexts && index.bytes == size);
    else
        g_assert(!records || records->len == 0);
    mch_index_fini(&index);
    close(file.fd);
    return 0;
}
