/* Encodes a sentence whole and in chunks, and decodes it an id at a time. */

#include <stdio.h>
#include <stdlib.h>

#include "flashtok.h"
#include "vocab.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const char sentence[] = "Set the kitchen to 22 °C, and don't wake 小明 🙂";
static const size_t sentence_len = sizeof sentence - 1;

static flashtok_tokenizer tokenizer;
static flashtok_encoder encoder;
static uint32_t scratch[VOCAB_SCRATCH_WORDS];

static void check(flashtok_status status) {
    if (status != FLASHTOK_OK) {
        fprintf(stderr, "flashtok: %s\n", flashtok_status_text(status));
        exit(EXIT_FAILURE);
    }
}

static void print_ids(const uint32_t *ids, size_t len) {
    for (size_t at = 0; at < len; at++) {
        printf(" %lu", (unsigned long)ids[at]);
    }
}

/* As if the text came from a UART, three bytes at a time, with room for only two ids. */
static void stream(void) {
    size_t at = 0;
    for (;;) {
        uint32_t ids[2];
        flashtok_progress progress;
        bool is_last = sentence_len - at <= 3;
        flashtok_status status =
            is_last ? flashtok_encode_finish(&encoder, sentence + at, sentence_len - at, ids, COUNT(ids), &progress)
                    : flashtok_encode_feed(&encoder, sentence + at, 3, ids, COUNT(ids), &progress);
        print_ids(ids, progress.written);
        at += progress.read;
        if (status != FLASHTOK_OUTPUT_FULL) {
            check(status);
            if (is_last) {
                return;
            }
        }
    }
}

/* As a model gives its ids. Only whole characters come out. */
static void print_text(const uint32_t *ids, size_t len) {
    flashtok_detokenizer detokenizer;
    flashtok_decoder decoder;
    check(flashtok_detokenizer_load_trusted(&detokenizer, vocab, sizeof vocab));
    check(flashtok_decoder_init(&decoder, &detokenizer, FLASHTOK_DEFAULTS));
    for (size_t at = 0; at < len; at++) {
        char text[64];
        flashtok_progress progress;
        check(at + 1 < len ? flashtok_decode_feed(&decoder, ids + at, 1, text, sizeof text, &progress)
                           : flashtok_decode_finish(&decoder, ids + at, 1, text, sizeof text, &progress));
        fwrite(text, 1, progress.written, stdout);
    }
}

int main(void) {
    check(flashtok_load_trusted(&tokenizer, VOCAB_FAMILY, vocab, sizeof vocab));
    check(flashtok_encoder_init(&encoder, &tokenizer, FLASHTOK_DEFAULTS, scratch, COUNT(scratch)));

    uint32_t ids[64];
    flashtok_progress progress;
    check(flashtok_encode(&encoder, sentence, sentence_len, ids, COUNT(ids), &progress));

    printf("sentence: %s\nids:", sentence);
    print_ids(ids, progress.written);
    printf("\nstreamed:");
    stream();
    printf("\ntext: ");
    print_text(ids, progress.written);
    printf("\n");
    return EXIT_SUCCESS;
}
