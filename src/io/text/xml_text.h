/* Users' text inside an XML element or attribute. */
#pragma once

#include "io/text/span.h"

/* Whether XML can hold the text as it is: UTF-8, with no control character but tabs and line
 * breaks. */
bool xml_can_hold(span text);

/* A name_escaper for UTF-8. A character that XML cannot hold becomes U+FFFD. */
char *xml_escape(char *at, span text, char unused);
