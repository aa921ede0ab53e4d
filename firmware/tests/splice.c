#include "splice.h"

static const uint8_t *input;
static size_t input_size;

const uint8_t *take_input(const uint8_t *data, size_t size) {
    static const uint8_t unchanged[4];
    input = size < sizeof unchanged ? unchanged : data;
    input_size = size < sizeof unchanged ? sizeof unchanged : size;
    return input;
}

bool splices(int layer) {
    return input[1] % 4 == layer;
}

blob splice(int layer, blob valid) {
    if (!splices(layer)) {
        return valid;
    }
    size_t offset = input[2] % (valid.size + 1);
    size_t resume = offset + input[3] % (valid.size - offset + 1);
    blob result = {0};
    append(&result, valid.data, offset);
    append(&result, input + 4, input_size - 4);
    append(&result, valid.data + resume, valid.size - resume);
    return result;
}
