/* Failing HTTP requests, at either end. */
#include <curl/curl.h>
#include <errno.h>
#include <microhttpd.h>

#include "tests/faults/fault.h"

static curl_socket_t refuse_socket(void *data, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)data, (void)purpose, (void)address;
    errno = ECONNREFUSED;
    return CURL_SOCKET_BAD;
}

/* The request is never sent. The options last until the caller resets its handle for the next. */
CURLMcode curl_multi_add_handle(CURLM *multi, CURL *easy)
{
    if (fault_strikes(FAULT_HTTP, "request", "")) {
        REAL(curl_easy_setopt)(easy, CURLOPT_FRESH_CONNECT, 1L);
        REAL(curl_easy_setopt)(easy, CURLOPT_OPENSOCKETFUNCTION, refuse_socket);
    }
    return REAL(curl_multi_add_handle)(multi, easy);
}

/* The request has had its effect, and the connection is dropped in place of the answer. */
enum MHD_Result MHD_queue_response(struct MHD_Connection *connection, unsigned status,
                                   struct MHD_Response *response)
{
    if (fault_strikes(FAULT_HTTP, "answer", ""))
        return MHD_NO;
    return REAL(MHD_queue_response)(connection, status, response);
}
