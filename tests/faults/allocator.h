/* Stands in for the allocator and for pthread_create throughout the process, other libraries
   included, to count requests and to refuse one. */
#ifndef TESTS_FAULTS_ALLOCATOR_H
#define TESTS_FAULTS_ALLOCATOR_H

#include <stdatomic.h>
#include <stdint.h>

#include "tilewright/error.h"

extern atomic_uint allocations; /* so far, threads among them */

/* Makes something, frees it again, and gives a hash of it. It must make no assertion that passes,
   since Check allocates for those. */
typedef bool Attempt(const void *user, uint64_t *hash, tw_error *error);

/* Repeats the attempt, refusing its first request, then its second, and so on. Each time it must
   say what it lacked or give the usual hash, and leak nothing. Returns how often it failed. */
uint32_t refuse_each_request(const char *name, Attempt *attempt, const void *user);

#endif
