/* Uses the built-in vocabulary for fixed-length output and for decoding, and prints what it gets. */

#include <stdio.h>
#include <string.h>

#include "flashtok.h"

enum { LEN = 48, SCRATCH_WORDS = 512 };

static flashtok_status encode(const flashtok_tokenizer *tokenizer, const flashtok_fixed *fixed, flashtok_fitted *fitted) {
    static uint32_t scratch[SCRATCH_WORDS];
    flashtok_encoder encoder;
    flashtok_status status = flashtok_encoder_init(&encoder, tokenizer, FLASHTOK_DEFAULTS, scratch, SCRATCH_WORDS);
    return status ? status : flashtok_encode_fixed(&encoder, SENTENCE, strlen(SENTENCE), NULL, 0, fixed, fitted);
}

int main(void) {
    uint32_t ids[LEN];
    uint8_t mask[LEN];
    char text[256];
    flashtok_fixed fixed = {.len = LEN, .ids = ids, .mask = mask};
    flashtok_fitted fitted;
    flashtok_info info;
    flashtok_decoder decoder;
    flashtok_progress progress;
    if (encode(&flashtok_embedded, &fixed, &fitted) != FLASHTOK_NEEDS_FIXED_FAMILY ||
        encode(&flashtok_embedded_with_fixed, &fixed, &fitted) ||
        flashtok_get_info(&flashtok_embedded_with_fixed, &info) ||
        flashtok_decoder_init(&decoder, &flashtok_embedded_detokenizer, FLASHTOK_DEFAULTS) ||
        flashtok_decode(&decoder, ids, fitted.len, text, sizeof text, &progress)) {
        return 1;
    }
    printf("fingerprint: %08lx%08lx\nids and mask:", (unsigned long)(info.fingerprint >> 32),
           (unsigned long)(uint32_t)info.fingerprint);
    for (size_t at = 0; at < LEN; at++) {
        printf(" %lu/%d", (unsigned long)ids[at], mask[at]);
    }
    printf("\ntext: %.*s\n", (int)progress.written, text);
    return 0;
}
