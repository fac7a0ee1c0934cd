/* stand_in_collection COUNT [PADDING_BYTES] > FILE.mch
 * Writes a collection for the stand-in superpmi, in which context N has the id N. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/stand_in.h"

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: stand_in_collection COUNT [PADDING_BYTES] > FILE.mch\n", stderr);
        return 2;
    }
    unsigned long count = strtoul(argv[1], NULL, 10);
    unsigned long padding_bytes = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
    g_autoptr(GString) record = g_string_new(NULL);
    for (unsigned long id = 1; id <= count; id++) {
        stand_in_append_record(g_string_truncate(record, 0), id, padding_bytes);
        fwrite(record->str, 1, record->len, stdout);
    }
    return fclose(stdout) != 0;
}
