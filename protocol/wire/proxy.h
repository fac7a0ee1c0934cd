/* libcurl takes a proxy from the environment without a word, so errors have to mention it. */
#pragma once

/* " (through the proxy ...)" to end an error about `url` with, or "" if no proxy is set for it.
 * It never shows the proxy's password. The caller frees it. */
char *proxy_remark(const char *url, const char *host);
