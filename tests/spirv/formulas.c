/* Arithmetic agrees with C's in double precision, and has the same bits on every instruction set.
 */
#include <math.h>
#include <stdio.h>

#include "tests/spirv/compiled.h"

/* X(GLSL, C). Both see x from -1 to 1, y from 0.5 to 4, and any 32 bits as a and b, or as i and j.
 */
/* clang-format off */
#define REAL_FORMULAS(X) \
    X("x / y - x * y", x / y - x * y) X("mod(x * 8, 2.0)", x * 8 - 2 * floor(x * 4)) \
    X("round(x * 8) + trunc(y) * ceil(x)", rint(x * 8) + trunc(y) * ceil(x)) \
    X("fract(y) * sign(x)", (y - floor(y)) * copysign(1, x)) \
    X("sin(y) + cos(x) * tan(x)", sin(y) + sin(x)) X("asin(x)", asin(x)) X("acos(x)", acos(x)) \
    X("atan(x * y)", atan(x * y)) X("atan(y - 2, x)", atan2(y - 2, x)) \
    X("sinh(y) + cosh(x) + tanh(x * 99)", sinh(y) + cosh(x) + tanh(x * 99)) \
    X("asinh(x) + acosh(y + 1) + atanh(x / 2)", asinh(x) + acosh(y + 1) + atanh(x / 2)) \
    X("pow(y, x) + exp(x) + log(y)", pow(y, x) + exp(x) + log(y)) \
    X("inversesqrt(y) + degrees(x) / 8", 1 / sqrt(y) + x * 22.5 / M_PI) \
    X("mix(x, y, 0.25) + step(0, x)", 0.75 * x + 0.25 * y + (x >= 0)) \
    X("smoothstep(0, 4, y)", y * y / 16 * (3 - y / 2)) X("clamp(x, -0.5, 0.25)", fmin(fmax(x, -0.5), 0.25)) \
    X("ldexp(frexp(x, j), j + 1)", 2 * x) X("modf(y, x) - x", y - 2 * trunc(y)) \
    X("distance(vec2(x, 1), vec2(0, y))", hypot(x, 1 - y)) X("normalize(vec2(x, y)).x", x / hypot(x, y)) \
    X("cross(vec3(x, y, 2), vec3(3, x, y)).y", 6 - x * y) X("reflect(vec2(x, y), vec2(0, 1)).y", -y) \
    X("refract(vec2(x, -sqrt(1 - x * x)), vec2(0, 1), 0.5).y", -sqrt(1 - x * x / 4)) \
    X("faceforward(y, x, 1.0)", x < 0 ? y : -y) \
    X("(mat3x2(x, 1, y, 2, 3, 4) * vec3(1, 2, 3)).x", x + 2 * y + 9) \
    X("(vec2(x, y) * mat3x2(1, 2, 3, 4, 5, 6)).z", 5 * x + 6 * y) \
    X("(mat2(x, y, 1, 2) * transpose(outerProduct(vec3(1, 2, 3), vec2(x, y))))[2].x", 3 * x * x + 3 * y) \
    X("determinant(mat3(x, 1, 0, 0, y, 1, 1, 0, 2))", 2 * x * y + 1) \
    X("inverse(mat4(y, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, x, 1, 0, 1))[3].x", -x / y) \
    X("unpackSnorm4x8(a).w", fmax((i >> 24) / 127.0, -1)) X("unpackUnorm2x16(a).x", (a & 0xFFFF) / 65535.0) \
    X("unpackHalf2x16(packHalf2x16(vec2(0, y))).y", tw_round_to_half((float)y)) \
    X("vec4(x, y, 2, 3).wzyx[a % 2 + 2]", a % 2 ? x : y)
#define INTEGER_FORMULAS(X) \
    X("a / (b >> 9 | 1) + a % 77", a / (b >> 9 | 1) + a % 77) X("i / (j >> 9 | 1)", i / (j >> 9 | 1)) \
    X("(i >> (b & 31)) ^ (a << 3) ^ ~b", (uint32_t)(i >> (b & 31)) ^ a << 3 ^ ~b) \
    X("min(i, j) + max(a, b) + abs(i >> 1) * sign(j)", (uint32_t)(i < j ? i : j) + (a > b ? a : b) + (uint32_t)((j < 0 ? -1 : 1) * (i < 0 ? -(i >> 1) : i >> 1))) \
    X("bitCount(a) + 64 * findLSB(a) + 4096 * findMSB(i)", __builtin_popcount(a) + 64 * __builtin_ctz(a) + 4096 * (30 - __builtin_clrsb(i))) \
    X("bitfieldExtract(i, 4, 9) + bitfieldExtract(a, 0, 32)", (uint32_t)((int32_t)(a << 19) >> 23) + a) \
    X("bitfieldInsert(a, b, 8, 4)", (a & ~0xF00U) | (b & 15) << 8) X("bitfieldReverse(a) & 1", a >> 31) \
    X("uaddCarry(a, b, b) + b", a + b + (a + b < a)) X("(imulExtended(i, j, i, j), i)", (int64_t)i * j >> 32) \
    X("int(x * 64) + uint(y)", (int)(x * 64) + (int)y) X("packSnorm2x16(vec2(-y - 1, y + 1))", 0x7FFF8001) \
    X("uint(i <= j) + 2 * uint(a >= b) + 4 * uint(x + 1 >= y)", (i <= j) + 2 * (a >= b) + 4 * (x + 1 >= y)) \
    X("uint(any(lessThan(vec2(x, y), vec2(0, 1)))) + 2 * uint(isnan(sqrt(x)))", (x < 0 || y < 1) + 2 * (x < 0)) \
    X("floatBitsToUint(sqrt(-y) * x)", 0x7FC00000)
/* clang-format on */

enum { COUNT = 256 };

typedef struct Operands {
    float x, y;
    uint32_t a, b;
} Operands;

#define GLSL_TEXT(glsl, c) glsl,
static const char *const REAL_TEXTS[] = {REAL_FORMULAS(GLSL_TEXT)}, *const INTEGER_TEXTS[] = {
                                                                        INTEGER_FORMULAS(
                                                                            GLSL_TEXT)};
enum {
    REALS = sizeof REAL_TEXTS / sizeof(char *),
    FORMULAS = REALS + sizeof INTEGER_TEXTS / sizeof(char *)
};

static void expect_result(int formula, Operands given, uint32_t found) {
    const double x = given.x, y = given.y;
    const uint32_t a = given.a, b = given.b;
    const int32_t i = (int32_t)a, j = (int32_t)b;
#define AS_DOUBLE(glsl, c) (c),
#define AS_BITS(glsl, c) (uint32_t)(c),
    const double reals[] = {REAL_FORMULAS(AS_DOUBLE)}, real = tw_float_from_bits(found);
    const uint32_t integers[] = {INTEGER_FORMULAS(AS_BITS)};
    if (formula < REALS) {
        EXPECT(fabs(real - reals[formula]) <= 2e-6 * fmax(1, fabs(reals[formula])),
               "%s is %.9g, not %.9g", REAL_TEXTS[formula], real, reals[formula]);
    } else {
        EXPECT(found == integers[formula - REALS], "%s is %x, not %x",
               INTEGER_TEXTS[formula - REALS], found, integers[formula - REALS]);
    }
}

/* Returns the sum of the results' bits. */
static uint32_t check_formula(int formula) {
    char text[1024];
    (void)snprintf(
        text, sizeof text,
        "layout(local_size_x = 64) in; struct S { float x, y; uint a, b; };\n"
        "layout(binding = 0) buffer I { S given[]; }; layout(binding = 1) buffer O { %s results[]; "
        "};\n"
        "void main() { uint n = gl_GlobalInvocationID.x, a = given[n].a, b = given[n].b;\n"
        "float x = given[n].x, y = given[n].y; int i = int(a), j = int(b); results[n] = %s; }",
        formula < REALS ? "float" : "uint",
        formula < REALS ? REAL_TEXTS[formula] : INTEGER_TEXTS[formula - REALS]);
    const SpirvSource source = compile_glsl("comp", FORM_PLAIN, text);
    Operands given[COUNT];
    TestRandom random = {(uint64_t)formula};
    for (Operands *each = given; each < given + COUNT; each++) {
        each->x = (float)random_between(&random, -1, 1);
        each->y = (float)random_between(&random, 0.5, 4);
        each->a = random_bits(&random);
        each->b = random_bits(&random);
    }
    uint32_t results[2][COUNT] = {0}, runs = 0;
    EACH_ISA(isa) {
        uint32_t *found = results[runs++ > 0];
        Rig *rig = rig_create((RigDesc){.isa = isa});
        run_compute(
            &(Shading){.buffers = {{given, sizeof given}, [2] = {found, sizeof results[0]}}}, rig,
            source, COUNT / 64);
        for (int n = 0; n < COUNT; n++) expect_result(formula, given[n], found[n]);
        ck_assert(!memcmp(found, results[0], sizeof results[0]));
        rig_destroy(rig);
    }
    uint32_t sum = 0;
    for (int n = 0; n < COUNT; n++) sum += results[0][n];
    return sum;
}

/* The sum holds every compiler and CPU to the same bits. */
START_TEST(formulas_agree_with_c_and_keep_their_bits) {
    uint32_t sum = 0;
    for (int formula = 0; formula < FORMULAS; formula++) sum = sum * 31 + check_formula(formula);
    ck_assert_uint_eq(sum, 3280903504);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, formulas_agree_with_c_and_keep_their_bits);
}
