#include "dashboards/format/markdown.h"

#include "base/printable.h"

void markdown_printf(struct markdown *md, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(md->out, format, arguments);
    va_end(arguments);
}

/* Underscores between letters or digits are never emphasis, and names are full of them. */
static bool is_inside_word(const char *text, const char *underscore)
{
    const char *first = underscore;
    while (first > text && first[-1] == '_')
        first--;
    return first > text && g_ascii_isalnum(first[-1]) &&
           g_ascii_isalnum(underscore[strspn(underscore, "_")]);
}

static bool is_markup(const char *text, const char *at)
{
    if (*at == '_')
        return !is_inside_word(text, at);
    /* These would make links: [text](address), and what looks like an address. */
    if (*at == '(')
        return at > text && at[-1] == ']';
    if (*at == ':')
        return at[1] == '/';
    if (*at == '.')
        return at - text >= 3 && strncmp(at - 3, "www", 3) == 0;
    return strchr("`|*\\~$", *at) != NULL;
}

/* Escapes with character references, since a backslash does nothing inside <summary>. */
void markdown_text(struct markdown *md, const char *text)
{
    g_autofree char *line = printable(text);
    for (const char *at = line; *at; at++) {
        const char *entity = *at == '<'   ? "&lt;"
                             : *at == '>' ? "&gt;"
                             : *at == '&' ? "&amp;"
                                          : NULL;
        if (entity)
            g_string_append(md->out, entity);
        else if (*at == '@' && (at == line || !g_ascii_isalnum(at[-1])))
            g_string_append(md->out, "@<!---->"); /* or GitHub would notify the user of that name */
        else if (is_markup(line, at))
            markdown_printf(md, "&#%d;", *at);
        else
            g_string_append_c(md->out, *at);
    }
}

void markdown_code(struct markdown *md, const char *text)
{
    markdown_printf(md, "<code>");
    markdown_text(md, text);
    markdown_printf(md, "</code>");
}

void markdown_fence(struct markdown *md, const char *language, const char *lines)
{
    size_t longest = 2;
    for (const char *at = strchr(lines, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    markdown_printf(md, "%s%s\n", fence, language);
    struct text rest = text_of(lines);
    for (struct text line; text_next_line(&rest, &line);) {
        printable_append(md->out, line);
        g_string_append_c(md->out, '\n');
    }
    markdown_printf(md, "%s\n", fence);
}

struct short_text markdown_coloured(const struct markdown *md, const char *colour,
                                    struct short_text words)
{
    if (!md->colour)
        return words;
    return short_text_printf("<span style=\"color:%s\">%s</span>", colour, words.text);
}

struct short_text markdown_signed(const struct markdown *md, struct short_text words)
{
    char sign = words.text[0];
    if ((sign != '-' && sign != '+') || !strpbrk(words.text, "123456789"))
        return words;
    return markdown_coloured(md, sign == '-' ? COLOUR_BETTER : COLOUR_WORSE, words);
}

void markdown_begin_title(struct markdown *md)
{
    markdown_printf(md, "\n<details>\n<summary>");
}

void markdown_end_title(struct markdown *md)
{
    markdown_printf(md, "</summary>\n%s\n", md->colour ? "<div style=\"margin-left:1em\">\n" : "");
}

void markdown_open(struct markdown *md, const char *title)
{
    markdown_begin_title(md);
    markdown_printf(md, "%s", title);
    markdown_end_title(md);
}

void markdown_close(struct markdown *md)
{
    markdown_printf(md, "\n%s</details>\n\n", md->colour ? "\n</div>" : "");
}

void markdown_header(struct markdown *md, const char *titles, unsigned text_columns)
{
    markdown_printf(md, "|%s|\n|", titles);
    unsigned column = 0;
    for (const char *bar = titles; bar; bar = strchr(bar + 1, '|'))
        g_string_append(md->out, column++ < text_columns ? "---|" : "--:|");
    markdown_end_row(md);
}

void markdown_row(struct markdown *md, const char *text)
{
    markdown_printf(md, "|");
    markdown_text(md, text);
    markdown_printf(md, "|");
}

void markdown_cell(struct markdown *md, struct short_text words)
{
    markdown_printf(md, "%s|", words.text);
}

void markdown_code_cell(struct markdown *md, const char *text)
{
    if (text && *text)
        markdown_code(md, text);
    markdown_printf(md, "|");
}

void markdown_end_row(struct markdown *md)
{
    markdown_printf(md, "\n");
}
