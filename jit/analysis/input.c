#include "jit/analysis/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include "base/scan.h"

#define CHUNK_BYTES (96u << 10)
#define LINE_MAX_BYTES (1u << 20)
#define ZSTD_WINDOW_LOG_MAX 31
#define MARK_MAX_BYTES 4

/* Bytes pass through up to three stages: the file, zstd, and the character set. */
struct input {
    char *path;
    int fd;
    bool started;
    bool lines_end_in_cr; /* as on the classic Mac OS */

    ZSTD_DStream *zstd; /* NULL for a plain file */
    GString *compressed;
    size_t compressed_used;
    bool inside_frame;

    GIConv converter; /* NULL for UTF-8 */
    GString *encoded;

    GString *text;
    size_t text_given;
};

struct input *input_open(const char *path, GError **error)
{
    int fd = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        error_input(error, "cannot open %s: %s", path, g_strerror(errno));
        return NULL;
    }
    struct input *input = g_new0(struct input, 1);
    input->path = g_strdup(path);
    input->fd = fd;
    input->compressed = g_string_new(NULL);
    input->encoded = g_string_new(NULL);
    input->text = g_string_new(NULL);
    return input;
}

void input_close(struct input *input)
{
    if (!input)
        return;
    close(input->fd);
    ZSTD_freeDStream(input->zstd);
    if (input->converter)
        g_iconv_close(input->converter);
    g_string_free(input->compressed, TRUE);
    g_string_free(input->encoded, TRUE);
    g_string_free(input->text, TRUE);
    g_free(input->path);
    g_free(input);
}

/* Each stage appends to `out`, and appends nothing only at the end. */
static bool read_file(const struct input *input, GString *out, GError **error)
{
    size_t length = out->len;
    size_t limit = length + CHUNK_BYTES;
    g_string_set_size(out, limit);
    ssize_t count = 1;
    while (length < limit && count != 0) {
        count = read(input->fd, out->str + length, limit - length);
        if (count < 0 && errno != EINTR)
            return error_input(error, "cannot read %s: %s", input->path, g_strerror(errno));
        length += (size_t)MAX(count, 0);
    }
    g_string_truncate(out, length);
    return true;
}

static bool read_zstd(struct input *input, GString *out, GError **error)
{
    size_t length = out->len;
    g_string_set_size(out, length + CHUNK_BYTES);
    ZSTD_outBuffer target = {out->str + length, CHUNK_BYTES, 0};
    while (target.pos == 0) {
        if (input->compressed_used == input->compressed->len) {
            input->compressed_used = 0;
            if (!read_file(input, g_string_truncate(input->compressed, 0), error))
                return false;
        }
        ZSTD_inBuffer source = {input->compressed->str, input->compressed->len,
                                input->compressed_used};
        if (source.size == 0 && !input->inside_frame)
            break;
        size_t hint = ZSTD_decompressStream(input->zstd, &target, &source);
        if (ZSTD_isError(hint) || (source.size == 0 && target.pos == 0))
            return error_input(error, "cannot decompress %s: %s", input->path,
                               ZSTD_isError(hint) ? ZSTD_getErrorName(hint) : "it is cut short");
        input->compressed_used = source.pos;
        input->inside_frame = hint != 0;
    }
    g_string_truncate(out, length + target.pos);
    return true;
}

static bool read_bytes(struct input *input, GString *out, GError **error)
{
    return input->zstd ? read_zstd(input, out, error) : read_file(input, out, error);
}

/* Converts all of input->encoded but an unfinished character at its end. */
static bool convert(struct input *input, GError **error)
{
    char *source = input->encoded->str;
    size_t source_left = input->encoded->len;
    size_t length = input->text->len;
    size_t room = 2 * source_left;
    g_string_set_size(input->text, length + room);
    char *target = input->text->str + length;
    if (g_iconv(input->converter, &source, &source_left, &target, &room) == (size_t)-1 &&
        errno != EINVAL)
        return error_input(error, "%s is not the Unicode text that its byte-order mark promises",
                           input->path);
    g_string_truncate(input->text, (size_t)(target - input->text->str));
    g_string_erase(input->encoded, 0, source - input->encoded->str);
    return true;
}

static bool read_text(struct input *input, GError **error)
{
    if (!input->converter)
        return read_bytes(input, input->text, error);
    return read_bytes(input, input->encoded, error) && convert(input, error);
}

static void swap(GString **one, GString **other)
{
    GString *held = *one;
    *one = *other;
    *other = held;
}

static bool has_mark(const GString *text, const char *mark, size_t length)
{
    return text->len >= length && memcmp(text->str, mark, length) == 0;
}

static bool start(struct input *input, GError **error)
{
    static const struct {
        const char *mark;
        size_t length;
        const char *charset;
    } marks[] = {
        {"\xEF\xBB\xBF", 3, NULL},       {"\xFF\xFE\0\0", 4, "UTF-32LE"},
        {"\0\0\xFE\xFF", 4, "UTF-32BE"}, {"\xFF\xFE", 2, "UTF-16LE"},
        {"\xFE\xFF", 2, "UTF-16BE"},
    };
    input->started = true;
    if (!read_file(input, input->text, error))
        return false;
    if (has_mark(input->text, "\x28\xB5\x2F\xFD", MARK_MAX_BYTES)) {
        swap(&input->text, &input->compressed);
        input->zstd = ZSTD_createDStream();
        ZSTD_DCtx_setParameter(input->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOW_LOG_MAX);
        if (!read_zstd(input, input->text, error))
            return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (!has_mark(input->text, marks[i].mark, marks[i].length))
            continue;
        g_string_erase(input->text, 0, (gssize)marks[i].length);
        if (!marks[i].charset)
            return true;
        swap(&input->text, &input->encoded);
        input->converter = g_iconv_open("UTF-8", marks[i].charset);
        return convert(input, error);
    }
    return true;
}

/* The length of the "ESC [ 1;32 m" at the start of `text`, or 0. */
static size_t colour_code_length(struct text text)
{
    struct text rest = text;
    if (!scan_skip(&rest, "\033["))
        return 0;
    while (rest.length && (scan_is_digit(rest.data[0]) || rest.data[0] == ';'))
        rest = text_after(rest, 1);
    return scan_skip(&rest, "m") || scan_skip(&rest, "K") ? text.length - rest.length : 0;
}

static struct text undecorate(char *text, size_t length)
{
    if (!memchr(text, '\xC2', length) && !memchr(text, '\033', length))
        return (struct text){text, length};
    char *out = text;
    for (struct text rest = {text, length}; rest.length;) {
        size_t passed = colour_code_length(rest);
        if (passed == 0) {
            bool is_space = text_starts_with(rest, "\xC2\xA0");
            *out++ = is_space ? ' ' : rest.data[0];
            passed = is_space ? 2 : 1;
        }
        rest = text_after(rest, passed);
    }
    return scan_range(text, out);
}

bool input_read(struct input *input, struct text *lines, GError **error)
{
    g_string_erase(input->text, 0, (gssize)input->text_given);
    bool first = !input->started;
    if (first && !start(input, error))
        return false;
    GString *text = input->text;
    if (first)
        input->lines_end_in_cr =
            !memchr(text->str, '\n', text->len) && memchr(text->str, '\r', text->len);
    const char *last_break;
    size_t length;
    do {
        length = text->len;
        for (size_t i = 0; input->lines_end_in_cr && i < length; i++)
            text->str[i] = text->str[i] == '\r' ? '\n' : text->str[i];
        last_break = memrchr(text->str, '\n', length);
        if (!last_break && length < LINE_MAX_BYTES && !read_text(input, error))
            return false;
    } while (text->len > length);
    input->text_given = last_break ? (size_t)(last_break + 1 - text->str) : text->len;
    *lines = undecorate(text->str, input->text_given);
    return true;
}
