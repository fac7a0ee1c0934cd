/* Reads listings on standard input and prints a line for each: the method, a tab, and the
 * estimates. Figures that the JIT printed are dropped first, so that they can serve as the truth.
 */
#include <stdio.h>

#include "jit/estimate/estimate.h"
#include "jit/listing/listing_reader.h"

static bool print_estimates(const struct listing_piece *piece, void *estimator,
                            GError **error G_GNUC_UNUSED)
{
    struct listing listing;
    if (!listing_parse(&listing, piece->text))
        return true;
    metrics_fini(&listing.metrics);
    estimator_measure(estimator, &listing);

    g_autoptr(GString) figures = g_string_new(NULL);
    metrics_format(&listing.metrics, figures);
    printf("%s\t%s\n", listing.method, figures->str);
    listing_fini(&listing);
    return true;
}

int main(void)
{
    struct estimator *estimator = estimator_new();
    struct listing_reader *reader = listing_reader_new(print_estimates, estimator);
    g_autoptr(GError) error = NULL;
    static char chunk[1 << 16];
    bool ok = true;
    for (size_t length; ok && (length = fread(chunk, 1, sizeof chunk, stdin)) > 0;)
        ok = listing_reader_feed(reader, (struct text){chunk, length}, &error);
    if (!ok || !listing_reader_finish(reader, &error))
        fprintf(stderr, "%s\n", error->message);
    listing_reader_free(reader);
    estimator_free(estimator);
    return error != NULL;
}
