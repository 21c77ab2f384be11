/* What x86 mnemonics do with their operands, the flags and fixed registers. llvm-mca does not say.
 */
#include "perf/core/x86.h"

enum {
    WRITES_FLAGS = ROLE_WRITES_CARRY | ROLE_WRITES_OVERFLOW | ROLE_WRITES_STATUS,
    WIDE_PRODUCT = ROLE_NO_RESULT | ROLE_READS_RAX | ROLE_WRITES_RAX | ROLE_WRITES_RDX
};

/* Instructions without a VEX prefix read their destination, except for these. */
static const char overwriting[] =
    "mov? movabs? movz* movs* movd movap* movup* movdq* movnt* movmsk* movddup movbe? lddqu lea? "
    "pop? popcnt? lzcnt? tzcnt? andn? bextr? blsi? blsmsk? blsr? bzhi? pdep? pext* rorx? sarx? "
    "shlx? shrx? mulx? k* cvtdq2* cvtpd2* cvtps2* cvttp* cvtts* cvtsd2si? cvtss2si? extractps "
    "pabs* phminposuw pmov* pshufd pshufhw pshuflw rcpps rsqrtps roundp* sqrtp* aesimc "
    "aeskeygenassist rdrand? rdseed?";

/* Every line that matches applies. */
static const struct {
    const char *patterns;
    unsigned roles;
} role_table[] = {
    {"vfmadd* vfmsub* vfnm* vfcmadd* vpternlog* vpdp* vdpbf16ps vpmadd52* vpermi2* vpermt2* "
     "vpshldv* vpshrdv* vfixupimm* vgather* vpgather*",
     ROLE_UPDATES},
    {"cmp? test? bt? comis* ucomis* vcomis* vucomis* ptest vptest vtestp* kortest* ktest*",
     ROLE_NO_RESULT | WRITES_FLAGS},
    {"j* call? ret? loop*", ROLE_NO_RESULT},
    {"nop? prefetch* clflush* clwb", ROLE_NO_RESULT | ROLE_NO_ACCESS},
    {"lea?", ROLE_NO_ACCESS},
    {"vfmadd* vfmsub* vfnm*", ROLE_FMA},
    {"vbroadcasts* vpbroadcastd vpbroadcastq vmovddup", ROLE_SPREADS},
    {"movsd movss", ROLE_MERGES},
    {"xchg? xadd? mulx?", ROLE_SWAPS},
    {"mov? movabs? movz* movs* movd movap* movup* movdq* movnt* movddup lddqu vlddqu vmovap* "
     "vmovup* vmovdq* vmovnt* vmovs* vmovd vmovq vmovddup vbroadcast* vpbroadcast* kmov* "
     "vgather* vpgather*",
     ROLE_TRANSFER},
    {"mov? movap* movup* movdq* vmovap* vmovup* vmovdq*", ROLE_COPY},
    {"xor? sub? sbb? xorp* pxor andnp* pandn psub* pcmpgt* pcmpeq* vxorp* vpxor* vandnp* vpandn* "
     "vpsub* vpcmpgt* vpcmpeq* kxor* kxnor*",
     ROLE_IDIOM},
    {"cmp? test? add? sub? and? inc? dec?", ROLE_FUSIBLE},
    {"add? sub? adc? sbb? and? or? xor? neg? shl? shr? sal? sar? shld? shrd? imul? mul? div? idiv? "
     "xadd? cmpxchg? popcnt? lzcnt? tzcnt? bsf? bsr? andn? bextr? blsi? blsmsk? blsr? bzhi?",
     WRITES_FLAGS},
    {"inc? dec?", ROLE_WRITES_OVERFLOW | ROLE_WRITES_STATUS},
    {"rol? ror? rcl? rcr?", ROLE_WRITES_CARRY | ROLE_WRITES_OVERFLOW},
    {"adcx? btc? btr? bts? stc clc cmc", ROLE_WRITES_CARRY},
    {"adc? sbb? adcx? rcl? rcr? cmc", ROLE_READS_CARRY},
    {"adox?", ROLE_READS_OVERFLOW | ROLE_WRITES_OVERFLOW},
    {"mul?", WIDE_PRODUCT},
    {"div? idiv?", WIDE_PRODUCT | ROLE_READS_RDX},
    {"mulx?", ROLE_READS_RDX},
    {"cbtw cwtl cltq cbw cwde cdqe cmpxchg?", ROLE_READS_RAX | ROLE_WRITES_RAX},
    {"cwtd cltd cqto cwd cdq cqo", ROLE_READS_RAX | ROLE_WRITES_RDX},
    {"rdtsc rdtscp", ROLE_WRITES_RAX | ROLE_WRITES_RDX},
    {"f*", ROLE_X87 | ROLE_NO_RESULT},
    {"vgather* vpgather* vscatter* vpscatter*", ROLE_SCATTERED},
    {"push?", ROLE_PUSHES | ROLE_NO_RESULT | ROLE_TRANSFER},
    {"pop?", ROLE_POPS | ROLE_TRANSFER},
};

static unsigned condition_roles(const char *condition) {
    condition += *condition == 'n';
    if (mnemonic_matches(condition, "be? a?"))
        return ROLE_READS_CARRY | ROLE_READS_STATUS;
    return mnemonic_matches(condition, "b? c? ae?") ? ROLE_READS_CARRY
           : *condition == 'o'                      ? ROLE_READS_OVERFLOW
                                                    : ROLE_READS_STATUS;
}

static unsigned roles_of(const char *mnemonic, int operand_count) {
    unsigned roles =
        mnemonic[0] == 'v' || mnemonic_matches(mnemonic, overwriting) ? 0 : ROLE_UPDATES;
    for (int row = 0; row < COUNT_OF(role_table); row++)
        if (mnemonic_matches(mnemonic, role_table[row].patterns))
            roles |= role_table[row].roles;
    if (mnemonic_matches(mnemonic, "imul?") && operand_count != 2)
        roles = operand_count == 1 ? roles | WIDE_PRODUCT : roles & ~(unsigned)ROLE_UPDATES;
    if (mnemonic[0] == 'j' && !starts_with(mnemonic, "jmp"))
        roles |= condition_roles(mnemonic + strlen("j"));
    if (starts_with(mnemonic, "set"))
        roles |= condition_roles(mnemonic + strlen("set"));
    if (starts_with(mnemonic, "cmov"))
        roles |= condition_roles(mnemonic + strlen("cmov"));
    return roles;
}

static bool ends_with(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) &&
           strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

static bool is_scalar(const char *mnemonic) {
    mnemonic += *mnemonic == 'v';
    if (mnemonic_matches(mnemonic, "movq movd cvts* cvtts* cvtusi*"))
        return true;
    return !mnemonic_matches(mnemonic, "p* broadcast*") &&
           (ends_with(mnemonic, "sd") || ends_with(mnemonic, "ss"));
}

static int suffix_bytes(char suffix) {
    return suffix == 'b' ? 1 : suffix == 'w' ? 2 : suffix == 'l' || suffix == 'd' ? 4 : 8;
}

static int access_bytes(const char *mnemonic, int register_bytes) {
    static const struct {
        const char *patterns;
        int bytes;
    } fixed[] = {
        {"movzb* movsb* set* pbroadcastb pinsrb pextrb", 1},
        {"movzw* movsw* pbroadcastw pinsrw pextrw", 2},
        {"movslq movd broadcastss pbroadcastd pinsrd pextrd insertps extractps cvtss2* cvttss2* "
         "cvtsi2sdl cvtsi2ssl",
         4},
        {"movq movlp* movhp* broadcastsd pbroadcastq pinsrq pextrq cvtsd2* cvttsd2* cvtsi2s*", 8},
        {"broadcastf128 broadcasti128 insertf128 inserti128 extractf128 extracti128 extractf64x2 "
         "insertf64x2 extractf32x4 insertf32x4",
         16},
        {"insertf64x4 inserti64x4 extractf64x4 extracti64x4 extractf32x8 insertf32x8", 32}};
    const char *stem = mnemonic + (*mnemonic == 'v');
    for (int row = 0; row < COUNT_OF(fixed); row++)
        if (mnemonic_matches(stem, fixed[row].patterns))
            return fixed[row].bytes;
    if (!register_bytes)
        return suffix_bytes(mnemonic[strlen(mnemonic) - 1]);
    if (register_bytes >= 16 && is_scalar(mnemonic))
        return ends_with(stem, "sd") ? 8 : 4;
    const bool widens = mnemonic_matches(stem, "cvtps2pd cvtdq2pd cvtph2ps pmovsx* pmovzx*") ||
                        (register_bytes == 16 && strcmp(stem, "movddup") == 0);
    return widens && register_bytes >= 16 ? register_bytes / 2 : register_bytes;
}

Behaviour x86_behaviour(const char *mnemonic, int operand_count, int register_bytes) {
    static const char *const arithmetic[ARITHMETIC_COUNT] = {
        [ARITHMETIC_MOVE] = "lea? mov? movabs? movslq push? pop?",
        [ARITHMETIC_EXTEND] = "cltq cdqe",
        [ARITHMETIC_ADD] = "add?",
        [ARITHMETIC_SUBTRACT] = "sub?",
        [ARITHMETIC_INCREMENT] = "inc?",
        [ARITHMETIC_DECREMENT] = "dec?",
        [ARITHMETIC_NEGATE] = "neg?",
        [ARITHMETIC_SHIFT] = "shl? sal?",
        [ARITHMETIC_MULTIPLY] = "imul?"};
    Behaviour behaviour = {roles_of(mnemonic, operand_count) |
                               (is_scalar(mnemonic) ? ROLE_SCALAR : 0),
                           ARITHMETIC_OTHER, access_bytes(mnemonic, register_bytes)};
    for (Arithmetic kind = ARITHMETIC_MOVE; kind < ARITHMETIC_COUNT; kind++)
        if (mnemonic_matches(mnemonic, arithmetic[kind]))
            behaviour.arithmetic = kind;
    return behaviour;
}
