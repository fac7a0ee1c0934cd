/* A team's own collections, in a folder that 'superpmi.py upload-private' has filled:
 * STORE/GUID/OS/ARCH/NAME.mch.zip, or NAME.mch. */
#pragma once

#include "cli/superpmi/downloads/remote_store.h"

/* Adds the paths of the collections that pass the filters. A store may have none for this version
 * and target. An archive is unpacked below `spmi_location`, and again when it has changed. */
bool private_store_add_collections(const char *store, const struct remote_store_collections *wanted,
                                   const char *spmi_location, GStrvBuilder *paths, GError **error);
