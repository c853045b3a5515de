/* harness/src/bin/encode.rs in C, or with EMPTY defined, harness/src/bin/empty.rs.
 * With LOADED defined it is harness/src/bin/encode_loaded.rs, and loads a C array.
 * The structs are those of harness/src/protocol.rs. */

#include "flashtok.h"
#include "vocab.h"

struct span { uint32_t offset, len; };
struct job { uint32_t inputs, chunk_len; struct span output, spans[]; };
struct answer { uint32_t done, startup_ticks, work_ticks, half_instructions_per_tick, stack_bytes, heap_bytes; };
struct timer { uint32_t control, value, reload; };

#define JOB ((char *)0x21000000)
#define TIMER ((volatile struct timer *)0x40000000)

enum { SYS_OPEN = 1, SYS_WRITE = 5, SYS_EXIT = 0x18, WRITE_BINARY = 5, APPLICATION_EXIT = 0x20026 };

static uintptr_t semihost(uintptr_t operation, const void *argument) {
    register uintptr_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

static void send(const void *bytes, size_t len) {
    uintptr_t host = semihost(SYS_OPEN, (uintptr_t[]){(uintptr_t) ":tt", WRITE_BINARY, 3});
    for (size_t left = len; left > 0;) {
        left = semihost(SYS_WRITE, (uintptr_t[]){host, (uintptr_t)bytes + len - left, left});
    }
}

#ifdef LOADED
static flashtok_tokenizer tokenizer;
#else
#define tokenizer flashtok_embedded
#endif

__attribute__((noipa)) static bool encode(const char *line, size_t len, uint16_t *ids, size_t room, size_t *written) {
#ifdef EMPTY
    (void)line, (void)len, (void)ids, (void)room, (void)written;
#else
    flashtok_encoder encoder;
    flashtok_progress progress;
    uint32_t scratch[VOCAB_SCRATCH_WORDS];
    if (flashtok_encoder_init(&encoder, &tokenizer, FLASHTOK_NO_TEMPLATE, scratch, VOCAB_SCRATCH_WORDS) ||
        flashtok_encode_u16(&encoder, line, len, ids, room, &progress)) {
        return false;
    }
    *written += progress.written;
#endif
    return true;
}

void reset(void) {
    const struct job *job = (const struct job *)JOB;
    uint16_t *ids = (uint16_t *)(JOB + job->output.offset);
    size_t done = 0, written = 0;
    TIMER->reload = TIMER->value = UINT32_MAX;
    TIMER->control = 1;
#ifdef LOADED
    /* If this fails, so does the first line. */
    flashtok_load_trusted(&tokenizer, VOCAB_FAMILY, vocab, sizeof vocab);
#endif
    uint32_t start = ~TIMER->value;
    while (done < job->inputs && encode(JOB + job->spans[done].offset, job->spans[done].len, ids + written,
                                        job->output.len / sizeof *ids - written, &written)) {
        done++;
    }
    struct answer answer = {done, start, ~TIMER->value - start, 80, 0, 0};
    send(&answer, sizeof answer);
    send(ids, written * sizeof *ids);
    semihost(SYS_EXIT, (const void *)APPLICATION_EXIT);
}
