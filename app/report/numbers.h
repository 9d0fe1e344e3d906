/* Numbers as reports and overlays show them to people. */
#ifndef APP_REPORT_NUMBERS_H
#define APP_REPORT_NUMBERS_H

#include <stdint.h>

typedef struct Numeral {
    char text[48];
} Numeral;

/* With its digits grouped. One that is not a number is a dash. */
Numeral numeral_whole(uint64_t number);
Numeral numeral_fixed(double number, int decimals);

/* Three significant digits: 0.25, 12, 1.23k, 45.6M. The second spells out up to 9,999. */
Numeral numeral_brief(double number);
Numeral numeral_short(double number);

#endif
