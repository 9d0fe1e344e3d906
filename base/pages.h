/* Memory for large arrays that are filled at once. */
#ifndef BASE_PAGES_H
#define BASE_PAGES_H

#include <stddef.h>

enum { HUGE_PAGE = 2 << 20 };

/* As malloc, but it asks for huge pages where whole ones fit. To fault in small pages one by one
   takes longer than to read a file into them. */
void *pages_allocate(size_t bytes);

#endif
