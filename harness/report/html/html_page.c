#include "html_page.h"

#include "wording.h"

#include <string.h>

void html_begin(FILE *stream, const char *title, const char *verdict, const char *tone, const char *meaning)
{
    print_markup(stream,
                 "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                 "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                 "<title>%s: %s</title>\n<style>\n",
                 title, verdict);
    fputs((const char *)report_css, stream);
    print_markup(stream,
                 "</style>\n</head>\n<body>\n<header>\n<div class=\"verdict %s\"><p class=\"title\">%s</p>\n"
                 "<h1>%s</h1>\n<p>%s</p></div>\n",
                 tone, title, verdict, meaning);
}

void html_end(FILE *stream, const char *release)
{
    print_markup(stream,
                 "</main>\n<footer>Recorded by clconform %s. A pass is not Khronos certification.</footer>\n<script>\n",
                 release ? release : CLCONFORM_VERSION);
    fputs((const char *)report_js, stream);
    fputs("</script>\n</body>\n</html>\n", stream);
}

void html_notice(FILE *stream, const char *label, const char *text)
{
    print_markup(stream, "<p class=\"notice warning\"><b>%s:</b> %s</p>\n", label, text);
}

void html_figure(FILE *stream, const char *tone, size_t number, const char *label)
{
    print_markup(stream, "<li class=\"%s\"><b>%zu</b> %s</li>\n", number ? tone : "plain", number, label);
}

void html_link(FILE *stream, const char *address, const char *label)
{
    if (is_plain_link(address))
        print_markup(stream, "<a href=\"%s\" rel=\"noreferrer\">%s</a>", address, label);
    else
        print_markup(stream, "%s", address);
}

void html_id(FILE *stream, const char *id)
{
    const char *slash = strchr(id, '/');
    if (!slash) {
        print_markup(stream, "<code>%s</code>", id);
        return;
    }
    char *rule = copy_bytes(id, (size_t)(slash - id));
    print_markup(stream, "<code title=\"%s\"><span class=\"prefix\">%s/</span><wbr>%s</code>", id, rule, slash + 1);
    free(rule);
}

void html_target_name(FILE *stream, const struct target *target)
{
    print_markup(stream, "<span class=\"label\">%s</span> %s", target_label(target).text, target_title(target));
}

void html_bar_part(FILE *stream, const char *tone, size_t count)
{
    if (count)
        print_markup(stream, "<i class=\"%s\" style=\"flex:%zu\"></i>", tone, count);
}
