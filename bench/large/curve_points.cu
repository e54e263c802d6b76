// Multiples of points on an elliptic curve over a 256-bit field, in Montgomery's form, as portable C would do it.
#define LIMBS 8
typedef unsigned int limb;
typedef unsigned long long wide;

typedef struct {
    limb v[LIMBS];
} number;
typedef struct {
    number x, y, z;
} point;

__constant__ number modulus = {{0xffffffff, 0xffffffff, 0xffffffff, 0, 0, 0, 1, 0xffffffff}};
__constant__ limb negated_inverse = 1;

__device__ int is_zero(const number *a) {
    limb any = 0;
    for (int i = 0; i < LIMBS; i++) any |= a->v[i];
    return any == 0;
}

__device__ int at_least(const number *a, const number *b) {
    for (int i = LIMBS - 1; i >= 0; i--) {
        if (a->v[i] > b->v[i]) return 1;
        if (a->v[i] < b->v[i]) return 0;
    }
    return 1;
}

__device__ limb add_limbs(limb *r, const limb *a, const limb *b) {
    wide carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        carry += (wide)*a++ + *b++;
        *r++ = (limb)carry;
        carry >>= 32;
    }
    return (limb)carry;
}

__device__ limb subtract_limbs(limb *r, const limb *a, const limb *b) {
    limb borrow = 0;
    for (int i = 0; i < LIMBS; i++) {
        wide difference = (wide)a[i] - b[i] - borrow;
        r[i] = (limb)difference;
        borrow = (difference >> 32) & 1;
    }
    return borrow;
}

__device__ void add(number *r, const number *a, const number *b) {
    if (add_limbs(r->v, a->v, b->v) || at_least(r, &modulus)) subtract_limbs(r->v, r->v, modulus.v);
}

__device__ void subtract(number *r, const number *a, const number *b) {
    if (subtract_limbs(r->v, a->v, b->v)) add_limbs(r->v, r->v, modulus.v);
}

__device__ void multiply(number *r, const number *a, const number *b) {
    limb t[LIMBS + 2] = {0};
    for (int i = 0; i < LIMBS; i++) {
        wide carry = 0;
        for (int j = 0; j < LIMBS; j++) {
            carry += t[j] + (wide)a->v[j] * b->v[i];
            t[j] = (limb)carry;
            carry >>= 32;
        }
        carry += t[LIMBS];
        t[LIMBS] = (limb)carry, t[LIMBS + 1] = (limb)(carry >> 32);
        limb factor = t[0] * negated_inverse;
        carry = (t[0] + (wide)factor * modulus.v[0]) >> 32;
        for (int j = 1; j < LIMBS; j++) {
            carry += t[j] + (wide)factor * modulus.v[j];
            t[j - 1] = (limb)carry;
            carry >>= 32;
        }
        carry += t[LIMBS];
        t[LIMBS - 1] = (limb)carry, t[LIMBS] = t[LIMBS + 1] + (limb)(carry >> 32);
    }
    memcpy(r->v, t, sizeof r->v);
    if (t[LIMBS] || at_least(r, &modulus)) subtract_limbs(r->v, r->v, modulus.v);
}

// In Jacobian coordinates, for a curve with no term in x.
__device__ void double_point(point *p) {
    number xx, yy, s, m, t;
    multiply(&xx, &p->x, &p->x);
    multiply(&yy, &p->y, &p->y);
    multiply(&p->z, &p->y, &p->z);
    add(&p->z, &p->z, &p->z);
    add(&yy, &yy, &yy);
    multiply(&s, &p->x, &yy);
    add(&s, &s, &s);
    add(&m, &xx, &xx);
    add(&m, &m, &xx);
    multiply(&t, &m, &m);
    subtract(&t, &t, &s);
    subtract(&p->x, &t, &s);
    subtract(&s, &s, &p->x);
    multiply(&s, &m, &s);
    multiply(&yy, &yy, &yy);
    add(&yy, &yy, &yy);
    subtract(&p->y, &s, &yy);
}

// The second point's z is one.
__device__ void add_point(point *p, const point *q) {
    if (is_zero(&p->z)) {
        *p = *q;
        return;
    }
    number zz, h, r, hh, v;
    multiply(&zz, &p->z, &p->z);
    multiply(&h, &q->x, &zz);
    subtract(&h, &h, &p->x);
    multiply(&zz, &zz, &p->z);
    multiply(&r, &q->y, &zz);
    subtract(&r, &r, &p->y);
    multiply(&p->z, &p->z, &h);
    multiply(&hh, &h, &h);
    multiply(&v, &p->x, &hh);
    multiply(&h, &h, &hh);
    multiply(&p->x, &r, &r);
    subtract(&p->x, &p->x, &h);
    subtract(&p->x, &p->x, &v);
    subtract(&p->x, &p->x, &v);
    subtract(&v, &v, &p->x);
    multiply(&v, &r, &v);
    multiply(&h, &p->y, &h);
    subtract(&p->y, &v, &h);
}

__global__ void multiples(const point *points, const unsigned *factors, int bits, point *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    point sum;
    memset(&sum, 0, sizeof sum);
    for (int bit = bits - 1; bit >= 0; bit--) {
        double_point(&sum);
        if (factors[i] >> bit & 1) add_point(&sum, &points[i]);
    }
    results[i] = sum;
}
