/* Memory for large arrays that are filled at once. */
#ifndef BASE_PAGES_H
#define BASE_PAGES_H

#include <stddef.h>

enum { HUGE_PAGE = 2 << 20 };

/* As malloc and calloc, but they ask for huge pages where whole ones fit. To fault in small pages
   one by one takes longer than to read a file into them. */
void *pages_allocate(size_t bytes);
void *pages_allocate_zeroed(size_t count, size_t size);

#endif
