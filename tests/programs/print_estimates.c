/* Reads listings on standard input and prints a line for each: the method, a tab, and the
 * estimates. Figures that the JIT printed are dropped first, so that they can serve as the truth.
 * With --pairs, every two listings are a base and a diff, and are estimated together. */
#include <stdio.h>

#include "jit/estimate/estimate.h"
#include "jit/listing/listing_reader.h"

struct printer {
    struct estimator *estimator;
    bool pairs;
    char *base_text; /* of a base that waits for its diff */
};

static bool parse_bare(struct listing *listing, struct text text)
{
    bool found = listing_parse(listing, text);
    metrics_fini(&listing->metrics);
    return found;
}

static void print_and_end(struct listing *listing)
{
    g_autoptr(GString) figures = g_string_new(NULL);
    metrics_format(&listing->metrics, figures);
    printf("%s\t%s\n", listing->method, figures->str);
    listing_fini(listing);
}

static bool print_estimates(const struct listing_piece *piece, void *data,
                            GError **error G_GNUC_UNUSED)
{
    struct printer *printer = data;
    struct listing listing;
    if (!parse_bare(&listing, piece->text))
        return true;
    if (!printer->pairs) {
        estimator_measure(printer->estimator, &listing);
        print_and_end(&listing);
    } else if (!printer->base_text) {
        printer->base_text = g_strndup(piece->text.data, piece->text.length);
        listing_fini(&listing);
    } else {
        struct listing base;
        parse_bare(&base, text_of(printer->base_text));
        estimator_measure_pair(printer->estimator, &base, &listing);
        print_and_end(&base);
        print_and_end(&listing);
        g_clear_pointer(&printer->base_text, g_free);
    }
    return true;
}

int main(int argc, char **argv)
{
    struct printer printer = {estimator_new(), argc > 1 && g_str_equal(argv[1], "--pairs"), NULL};
    struct listing_reader *reader = listing_reader_new(print_estimates, &printer);
    g_autoptr(GError) error = NULL;
    static char chunk[1 << 16];
    bool ok = true;
    for (size_t length; ok && (length = fread(chunk, 1, sizeof chunk, stdin)) > 0;)
        ok = listing_reader_feed(reader, (struct text){chunk, length}, &error);
    if (!ok || !listing_reader_finish(reader, &error))
        fprintf(stderr, "%s\n", error->message);
    listing_reader_free(reader);
    estimator_free(printer.estimator);
    g_free(printer.base_text);
    return error != NULL;
}
