#define SHADE(c) ((c) * HALF)
