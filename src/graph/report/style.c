/* The report's style sheet. The classes for the communities' colours come with the picture. */
#include "graph/report/facts.h"

static const char PAGE[] =
    "*{box-sizing:border-box;min-width:0}"
    "body{max-width:1280px;margin:0 auto;padding:20px clamp(10px,2vw,20px) 40px;background:#f4f5f7;"
    "color:#1d2430;font:15px/1.4 system-ui,Helvetica,Arial,sans-serif;overflow-wrap:anywhere;"
    "print-color-adjust:exact}\n"
    "h1{margin:0;font-size:clamp(19px,4vw,26px);line-height:1.25}h2{margin:0;font-size:19px}"
    "p{margin:4px 0 12px;color:#5a6473;font-size:14px}p b{color:#1d2430}"
    "small{color:#5a6473;font-size:13px}a{color:inherit;text-decoration:none}"
    ".n{white-space:nowrap;font-variant-numeric:tabular-nums;text-align:right}\n"
    "section{margin-top:24px}"
    ".panel,article{padding:14px clamp(12px,2vw,18px);border:1px solid #e0e3e8;border-radius:8px;"
    "background:#fff}"
    ".warning{margin:12px 0 0;padding:8px 14px;border-left:4px solid #e0a020;background:#fdf5e0;"
    "color:#4d3a08}\n"
    ".number{display:inline-block;min-width:26px;padding:0 5px;border-radius:5px;"
    "background:currentColor;font-size:13px;line-height:20px;text-align:center;"
    "white-space:nowrap}\n";

static const char LAYOUT[] =
    "#layout{display:grid;grid-template-columns:1fr 340px;gap:8px "
    "20px;margin-top:0}"
    "figure{margin:0}figcaption{margin-top:6px;color:#5a6473;font-size:13px}"
    ".picture{display:block;width:100%;max-height:max(800px,85vh)}\n"
    "nav a,.bridge{display:grid;grid-template-columns:auto 1fr auto;column-gap:8px;"
    "align-items:baseline}"
    "nav a{padding:5px 6px;border-radius:6px;font-size:14px}nav a:hover{background:#f4f5f7}"
    "nav small,.bridge small{grid-column:2/4}nav p{margin:6px}nav .n{color:#5a6473}"
    "nav strong,nav small,.chips "
    "span,.bridge>span{overflow:hidden;text-overflow:ellipsis;white-space:nowrap}\n"
    "@media(max-width:1140px){#layout{grid-template-columns:1fr}"
    "nav{columns:280px}nav a{break-inside:avoid}}"
    "@media(max-width:600px){#layout{padding:6px}figcaption{padding:0 6px}}\n";

static const char COMMUNITIES[] =
    ".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(380px,100%),1fr));"
    "gap:14px}"
    "article{border-top:4px solid;break-inside:avoid;scroll-margin:12px}"
    "article:target{box-shadow:0 0 0 2px}"
    "h3{display:flex;gap:8px;align-items:baseline;margin:0;color:#1d2430;font-size:17px}"
    "h3 .number{flex:none}article p{margin:2px 0 0}dl,dd{margin:0}dd{color:#1d2430;font-size:14px}"
    "dt{margin:11px 0 3px;color:#5a6473;font-size:11px;font-weight:600;letter-spacing:.06em;"
    "text-transform:uppercase}\n"
    ".trait{display:grid;grid-template-columns:1fr auto;column-gap:8px;margin-bottom:4px}"
    ".trait i{grid-column:1/3;height:4px;background:#eceef1 linear-gradient(#66748a,#66748a) "
    "no-repeat}"
    ".chips{display:flex;flex-wrap:wrap;gap:4px}"
    ".chips span{padding:1px 7px;border-radius:4px;background:#eef0f3}"
    ".up span{background:#fdeadb}.down span{background:#e2edfa}.bridge{margin-bottom:5px}\n"
    "summary{cursor:pointer;font-weight:600}.lines{margin:8px 0 0;padding:0;font-size:14px}"
    ".lines li{display:grid;grid-template-columns:38px 104px 1fr;gap:0 10px;align-items:baseline;"
    "padding:4px 0;border-top:1px solid #eceef1}.lines small{margin-left:8px}"
    "@media(max-width:600px){.lines li{grid-template-columns:38px 1fr}.lines .n{text-align:left}"
    ".lines li>:last-child{grid-column:2}.lines small{display:block;margin:0}}\n";

static const char RUN[] =
    ".pair{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(400px,100%),1fr));"
    "column-gap:14px;align-items:start}.pair section{margin-top:14px}.pair h2{font-size:17px}"
    "pre{margin:0;padding:12px;border-radius:6px;background:#f4f5f7;font-size:13px;"
    "white-space:pre-wrap;user-select:all}\n"
    "table{width:100%;border-collapse:collapse;table-layout:fixed;font-size:14px}"
    "th,td{padding:4px 8px 4px 0;border-top:1px solid #eceef1;text-align:left;"
    "vertical-align:baseline}th{width:36%;color:#5a6473;font-weight:400}"
    "td.n{width:84px}td div{height:10px;border-radius:2px;background:#7c8aa0}\n"
    ".bars{display:flex;align-items:end;height:110px;border-bottom:1px solid #d0d4db}"
    ".bars div{flex:1;max-width:60px;border-right:1px solid #fff;background:#7c8aa0}\n";

void write_style(FILE *page) {
    fprintf(page, "<style>\n%s%s%s%s</style>\n", PAGE, LAYOUT, COMMUNITIES, RUN);
}
