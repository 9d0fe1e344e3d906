#include "app/report/page.h"

#include <resolv.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/files/document.h"
#include "app/report/numbers.h"
#include "app/report/text.h"
#include "images/png_write.h"

static const char shell_style[] =
    ":root{color-scheme:light dark;--ink:#1b2130;--quiet:#626b7f;--line:#dfe3ec;--card:#fff;"
    "--paper:#f4f5f9;--accent:#3b55d9;--good:#17794a;--bad:#c4283f;--warn:#9a5b00}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e7eaf3;--quiet:#98a1b6;--line:#2c3345;"
    "--card:#191e2b;--paper:#10131c;--accent:#8fa2ff;--good:#57cf93;--bad:#ff8091;"
    "--warn:#f0b45a}}\n"
    "*{box-sizing:border-box}\n"
    "body{margin:0 auto;max-width:1180px;padding:36px 24px;background:var(--paper);"
    "color:var(--ink);font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "header p{margin:0;color:var(--accent);font-size:12px;font-weight:700;letter-spacing:.1em;"
    "text-transform:uppercase}\n"
    "h1{margin:2px 0 20px;font-size:28px;line-height:1.2}h2{margin:0;font-size:18px}\n"
    "p{margin:8px 0}a{color:var(--accent)}code{font:13px ui-monospace,monospace}\n"
    "section,.facts>div{background:var(--card);border:1px solid var(--line);border-radius:10px}\n"
    "section{margin:20px 0;padding:20px 22px}\n"
    ".facts{display:flex;flex-wrap:wrap;gap:12px}\n"
    ".facts>div{flex:1 1 120px;padding:12px 18px}\n"
    ".facts b{display:block;font-size:28px;line-height:1.2}\n"
    ".quiet,.facts span,figcaption,th,footer{color:var(--quiet);font-size:13px}\n"
    ".command{padding:8px 12px;border-radius:6px;background:var(--paper)}\n"
    ".good{color:var(--good)}.bad{color:var(--bad)}.warn{color:var(--warn)}\n"
    ".badge{padding:2px 10px;border:1px solid;border-radius:99px;font-size:12px;font-weight:600;"
    "white-space:nowrap;vertical-align:2px}\n"
    ".row{display:grid;grid-template-columns:repeat(auto-fit,minmax(220px,1fr));gap:14px;"
    "margin:14px 0}\n"
    "figure{margin:0}figcaption{margin-bottom:4px;font-weight:600}\n"
    "img{display:block;width:100%;border-radius:6px;image-rendering:pixelated;"
    "background:repeating-conic-gradient(#999 0 25%,#bbb 0 50%) 0 0/16px 16px}\n"
    "table{width:100%;margin-top:12px;border-collapse:collapse}\n"
    "th,td{padding:6px 18px 6px 0;text-align:left}td{border-top:1px solid var(--line)}\n"
    ".sheet{overflow-x:auto}.sheet table{margin-top:4px;font-size:13px}\n"
    ".sheet td,.sheet th{padding:3px 14px 3px 0;overflow-wrap:normal}.sum td{color:var(--quiet)}\n"
    ".share{min-width:76px;background:linear-gradient(to left,#3b55d940 var(--share),#0000 0) "
    "content-box}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums;white-space:nowrap}\n";

/* Each series class sets `color`. The ten hold up on both light and dark paper. */
static const char chart_style[] =
    ".charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(420px,100%),1fr));"
    "gap:26px 40px;margin:16px 0 4px}\n"
    ".chart figcaption{font-weight:400}.chart b{margin-right:4px;color:var(--ink);font-size:14px}\n"
    ".chart svg{display:block;width:100%;max-width:640px;font-size:12px;fill:var(--ink)}\n"
    ".chart rect,.chart circle{fill:currentColor}.chart .rule{stroke:var(--line)}\n"
    ".chart .line{fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round}\n"
    ".chart .tick{fill:var(--quiet);font-size:11px}.chart .sum{font-weight:600}\n"
    ".chart .middle{text-anchor:middle}.chart .end{text-anchor:end}\n"
    ".key{display:flex;flex-wrap:wrap;gap:2px 14px;margin-top:4px;color:var(--quiet);"
    "font-size:12px}\n"
    ".key i{display:inline-block;width:10px;height:10px;margin-right:5px;border-radius:3px;"
    "background:currentColor}\n"
    ".s0{color:#4c6ef5}.s1{color:#f59f00}.s2{color:#12b886}.s3{color:#e64980}.s4{color:#22b8cf}"
    ".s5{color:#9775fa}.s6{color:#94c11f}.s7{color:#e8590c}.s8{color:#868e96}.s9{color:#a9744f}\n";

static const char *const tone_classes[] = {"plain", "good", "bad", "warn"};

void page_begin(FILE *page, const char *kind, const char *title, const char *style) {
    fputs("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
          "<meta http-equiv=Content-Security-Policy "
          "content=\"default-src 'none';img-src data:;style-src 'unsafe-inline'\">\n",
          page);
    page_element(page, "title", "%s: %s", kind, title);
    fprintf(page, "<style>\n%s%s%s</style>\n<body>\n<header>", shell_style, chart_style, style);
    page_element(page, "p", "%s", kind);
    page_element(page, "h1", "%s", title);
    fputs("</header>\n", page);
}

void page_end(FILE *page) {
    fputs("<footer>Tilewright " TILEWRIGHT_VERSION "</footer>\n</body>\n</html>\n", page);
}

static void TW_PRINTF(2, 0) write_formatted(FILE *page, const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0) text = NULL;
    text_write(page, TEXT_MARKUP, text ? text : "(out of memory)");
    free(text);
}

void page_element(FILE *page, const char *tag, const char *format, ...) {
    fprintf(page, "<%s>", tag);
    va_list arguments;
    va_start(arguments, format);
    write_formatted(page, format, arguments);
    va_end(arguments);
    fprintf(page, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void page_command(FILE *page, void (*write_command)(FILE *stream, const void *subject),
                  const void *subject) {
    Document command;
    tw_error error;
    const bool open = document_open(&command, &error);
    if (open) write_command(command.stream, subject);
    fputs("<p class=command>", page);
    page_element(page, "code", "%s",
                 open && document_flush(&command, &error) ? command.text : "(out of memory)");
    fputs("</p>\n", page);
    document_close(&command);
}

void page_badge(FILE *page, PageTone tone, const char *text) {
    fprintf(page, "<span class=\"badge %s\">", tone_classes[tone]);
    text_write(page, TEXT_MARKUP, text);
    fputs("</span>\n", page);
}

void page_fact(FILE *page, PageTone tone, const char *label, const char *format, ...) {
    fprintf(page, "<div><b class=%s>", tone_classes[tone]);
    va_list arguments;
    va_start(arguments, format);
    write_formatted(page, format, arguments);
    va_end(arguments);
    fputs("</b>", page);
    page_element(page, "span", "%s", label);
    fputs("</div>\n", page);
}

static void write_base64(FILE *page, const uint8_t *bytes, size_t size) {
    enum { PIECE = 3 * 1024 }; /* a multiple of 3, so that only the last is padded */
    char text[PIECE / 3 * 4 + 1];
    for (size_t i = 0; i < size; i += PIECE) {
        b64_ntop(bytes + i, size - i < PIECE ? size - i : PIECE, text, sizeof text);
        fputs(text, page);
    }
}

void page_png(FILE *page, const char *caption, const uint8_t *png, size_t size) {
    fputs("<figure>", page);
    page_element(page, "figcaption", "%s", caption);
    fputs("<img alt=\"", page);
    text_write(page, TEXT_MARKUP, caption);
    fprintf(page, "\" src=\"data:image/%s;base64,", size && *png == 'G' ? "gif" : "png");
    write_base64(page, png, size);
    fputs("\"></figure>\n", page);
}

bool page_picture(FILE *page, const char *caption, const tw_pixels *picture, tw_error *error) {
    uint8_t *png;
    size_t size;
    if (!png_encode(picture, &png, &size, error)) return false;
    page_png(page, caption, png, size);
    free(png);
    return true;
}

void page_table_begin(FILE *page, const char *const *headings) {
    fputs("<table>\n<tr>", page);
    for (; *headings; headings++) {
        bool numbers = **headings == '>';
        page_element(page, numbers ? "th class=number" : "th", "%s", *headings + numbers);
    }
}

void page_row(FILE *page) {
    fputs("<tr>", page);
}

void page_cell(FILE *page, const char *text) {
    page_element(page, "td", "%s", text);
}

void page_number_cell(FILE *page, uint64_t number) {
    page_element(page, "td class=number", "%s", numeral_whole(number).text);
}

void page_table_end(FILE *page) {
    fputs("</table>\n", page);
}
