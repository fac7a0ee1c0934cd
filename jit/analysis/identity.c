#include "jit/analysis/identity.h"

#include "base/scan.h"
#include "jit/listing/listing.h"
#include "jit/normal/spelling.h"

bool identity_of_listing(GString *out, struct text listing)
{
    struct text method;
    struct text tier;
    if (!listing_read_name(listing, &method, &tier))
        return false;
    spelling_write_common_name(out, method, SPELLING_GAP_ANY, false);
    g_string_append_printf(out, " (%.*s)", (int)tier.length, tier.length ? tier.data : "");
    if (text_find(tier, "OSR") && scan_past(&listing, "; OSR variant for entry point ")) {
        struct text entry = scan_first_line(listing);
        g_string_append_len(out, entry.data, (gssize)entry.length);
    }
    return true;
}
