// The place is where a NaN or an infinity was first made, and it is a fault once it is used.
// llvmpipe inlines every guard, and takes minutes to build this many.
//@ except: llvmpipe
//@ options: -Werror
//@ checks: default,nan

//@ test makes: makes 1 out=iota[12, 1] zero=0 huge=3e38 endless=inf
kernel void makes(global float *out, float zero, float huge, float endless)
{
    float made = zero / zero; //@ here: nan "NaN from finite operands: zero / zero" "zero = 0$"
    out[0] = made * 2 + sqrt(made) + endless;
    out[1] = 1 / zero; //@ here: nan "infinity from finite operands"
    out[2] = huge + huge; //@ here: nan infinity "huge = 3e+38$"
    out[3] *= huge; //@ here: nan infinity
    out[4] = sqrt(zero - 1); //@ here: nan NaN "zero - 1 = -1$"
    out[5] = log(zero); //@ here: nan infinity
    out[6] = pow(huge, 2.0f); //@ here: nan infinity
    out[7] = ((float4)(1) / (float4)(1, 2, zero, 4)).z; //@ here: nan infinity "(1, 2, 0, 4)"
    out[8] = fma(huge, huge, zero); //@ here: nan infinity
    out[9] = huge * huge + zero; //@ here: nan infinity
    out[10] = -INFINITY + fmin(zero, NAN) + nan(0u) + as_float(0x7f800000) + endless * 2;
    out[11] = exp(-huge) + huge * zero + dot((float2)(zero), (float2)(huge));
}

//@ test narrows: narrows 1 out=zero[8] large=7e4 endless=inf
kernel void narrows(global half *out, float large, float endless)
{
    vstore_half(large / 2, 0, out);
    vstore_half(endless, 1, out);
    vstore_half_rtz(large, 2, out);
    vstore_half(large, 3, out); //@ here: nan infinity
    vstore_half2((float2)(1, -large), 2, out); //@ here: nan infinity
}

typedef struct {
    int count;
    float2 at;
    float weights[2];
} sample;

static float ratio(float a, float b)
{
    return a / b; //@ here: nan NaN other=+15 "it is stored" "a = 0$"
}

static float larger(float a, float b)
{
    return fmax(a, b);
}

static void set(float *p, float x)
{
    *p = x;
}

static void store(global float *out, float x)
{
    *out = x;
}

//@ test uses: uses 1 out=zero[16] whole=zero[16] zero=0 huge=3e38
kernel void uses(global float *out, global int *whole, float zero, float huge)
{
    local float tile[1];
    store(out, ratio(1, 2) + ratio(zero, zero) * ratio(3, 4));
    float compared = 1 / zero; //@ here: nan other=+1 "it decides a comparison"
    if (compared > 5)
        out[1] = 1;
    float index = sqrt(zero - 1); //@ here: nan other=+1 "converted to an integer"
    out[2 + (convert_int_sat(index) & 1)] = 1;
    float row[2], pointed;
    row[whole[0]] = 2 / zero; //@ here: nan other=+1
    tile[0] = row[0];
    set(&pointed, 3 / zero); //@ here: nan other=+1
    vstore2((float2)(1, -pointed), 2, out);
    sample one = {.count = 1, .weights = {4 / zero}}; //@ here: nan other=+2
    sample copy = one;
    *(global sample *)(whole + 2) = copy;
    float bits = 5 / zero; //@ here: nan other=+1 "its bits are taken"
    atomic_xchg(whole + 1, as_int(bits));
    union {
        float real;
        int bits;
    } both;
    both.real = 6 / zero; //@ here: nan
    whole[10] = both.bits;
    out[6] = larger(7 / zero, 1); //@ here: nan
    float2 pair = (float2)(8, 0) / (float2)(zero, 1); //@ here: nan other=+1
    out[7] = select((float2)(1), pair, (int2)(-1, 0)).x;
    float squares = huge * huge; //@ here: nan other=+1 "a large number is divided"
    out[8] = huge / sqrt(squares);
    out[9] = rsqrt(huge * 9); //@ here: nan "rsqrt makes a zero"
    float cosine, angle = 10 / zero; //@ here: nan other=+2
    sincos(angle, &cosine);
    out[10] = cosine;
    out[11] = tile[0];
    huge *= huge; //@ here: nan "huge = 3e+38"
    out[12] = huge;
}

//@ test drops: drops 1 out=zero[16] zero=0 huge=3e38
//@ expect: out={0, 1, 2, 3, 4, 0, 6, 7, 8, 9, 0, 11, 1, ...}
kernel void drops(global float *out, float zero, float huge)
{
    float endless = 1 / zero, none = sqrt(zero - 1);
    out[0] = zero == 0 ? 0 : endless * none;
    out[1] = isnan(none) && !isfinite(endless);
    out[2] = fmin(endless, 2);
    out[3] = larger(none, 3);
    out[4] = select(none + 1, 4.0f, zero == 0);
    out[5] = 1 / (1 + exp(huge));
    out[6] = none != none && endless == INFINITY ? 6 : 0;
    out[7] = endless < 7 ? endless : 7;
    out[8] = ((float4)(8, 1, 1, 0) / (float4)(1, 1, 1, zero)).x;
    float again = none * 2;
    if (isnan(again))
        again = 9;
    out[9] = again;
    for (int i = 0; i < 3; i++) {
        float term = zero / (i - 1);
        out[10] += i == 1 ? 0 : term;
    }
    out[11] = ((float2)(zero) == 0 ? (float2)(11) : (float2)(endless)).y;
    out[12] = (as_uint(endless) & 0x7f800000) == 0x7f800000;
}

// What was dropped is not blamed for a NaN or an infinity from the host, or from a constant.
//@ test given: given 1 out=zero[8] in={1, 0, nan} zero=0
kernel void given(global float *out, global const float *in, float zero)
{
    float sum = 0, mean = 1 / zero;
    for (int i = 0; i < 3; i++) {
        float term = 2 * rsqrt(in[i]);
        sum += i == 1 ? 0 : term;
    }
    out[0] = sum;
    out[1] = zero != 0 ? mean : NAN;
    out[2] = fmin(mean, 1) + in[2];
    out[3] = select(mean, INFINITY, zero == 0);
    out[4] = fmin(INFINITY, zero / zero);
    if (zero == 0)
        mean = INFINITY;
    out[5] = mean;
}

#define DROP(n) out[0] += fmin(n / zero, 1);
#define DROP_4(n) DROP(n##1) DROP(n##2) DROP(n##3) DROP(n##4)

// However many a work-item drops, it reports the one that it uses.
//@ test crowded: crowded 1 out=zero[4] zero=0
kernel void crowded(global float *out, float zero)
{
    float early = 1 / zero; //@ here: nan "zero = 0$"
    DROP_4(1) DROP_4(2) DROP_4(3) DROP_4(4) DROP_4(5)
    out[1] = early;
    out[2] = 2 / zero; //@ here: nan "zero = 0$"
    DROP_4(6)
    out[3] = 3 / zero; //@ here: nan "too many others"
}

//@ test the other infinity is chosen: chooses_given 1 out=zero[2] zero=0 lowest=-inf
kernel void chooses_given(global float *out, float zero, float lowest)
{
    out[0] = fmin(1 / zero, lowest);
    out[1] = fmax(1 / zero, lowest); //@ here: nan infinity
}
