/* Numbers as reports show them to people. */
#ifndef APP_REPORT_NUMBERS_H
#define APP_REPORT_NUMBERS_H

typedef struct Numeral {
    char text[48];
} Numeral;

/* With its digits grouped. One that is not a number is a dash. */
Numeral numeral_fixed(double number, int decimals);

/* About three significant digits, with k, M or G from ten thousand on. */
Numeral numeral_short(double number);

#endif
