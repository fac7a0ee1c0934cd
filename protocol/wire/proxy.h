/* libcurl silently takes a proxy from the environment, so our errors have to mention it. */
#pragma once

/* A suffix for an error about `url`: " (through the proxy ...)", or "" if no proxy applies. It
 * never shows the proxy's password. The caller frees it. */
char *proxy_remark(const char *url, const char *host);
