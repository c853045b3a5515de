// The header and a generated vocabulary are C++ too, and their names link as C's do.

#include "flashtok.h"
#include "vocab.h"

int main() {
    flashtok_tokenizer tokenizer{};
    flashtok_info info{};
    if (flashtok_load(&tokenizer, VOCAB_FAMILY, vocab, sizeof vocab) || flashtok_get_info(&tokenizer, &info)) {
        return 1;
    }
    return info.fingerprint == VOCAB_FINGERPRINT && info.size == VOCAB_SIZE ? 0 : 2;
}
