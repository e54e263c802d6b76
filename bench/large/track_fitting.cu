// An extended Kalman filter for each of many tracks, on a small matrix class, with a pivoting solver.
template <int R, int C>
struct Matrix {
    float m[R * C];

    __device__ float &operator()(int r, int c) { return m[r * C + c]; }
    __device__ float operator()(int r, int c) const { return m[r * C + c]; }
    __device__ static Matrix diagonal(float value) {
        Matrix result;
        for (int i = 0; i < R * C; i++) result.m[i] = i / C == i % C ? value : 0;
        return result;
    }
    __device__ Matrix<C, R> transposed() const {
        Matrix<C, R> result;
        for (int r = 0; r < R; r++)
            for (int c = 0; c < C; c++) result(c, r) = (*this)(r, c);
        return result;
    }
    __device__ Matrix operator+(Matrix other) const {
        for (int i = 0; i < R * C; i++) other.m[i] += m[i];
        return other;
    }
    __device__ Matrix operator-(Matrix other) const {
        for (int i = 0; i < R * C; i++) other.m[i] = m[i] - other.m[i];
        return other;
    }
    template <int K>
    __device__ Matrix<R, K> operator*(const Matrix<C, K> &other) const {
        Matrix<R, K> result = Matrix<R, K>::diagonal(0);
        for (int r = 0; r < R; r++)
            for (int k = 0; k < K; k++)
                for (int c = 0; c < C; c++) result(r, k) += (*this)(r, c) * other(c, k);
        return result;
    }
};

template <class T>
__device__ void exchange(T &a, T &b) {
    T held = a;
    a = b, b = held;
}

template <int N, int K>
__device__ Matrix<N, K> solve(Matrix<N, N> a, Matrix<N, K> b) {
    for (int column = 0; column < N; column++) {
        int pivot = column;
        for (int r = column + 1; r < N; r++)
            if (fabsf(a(r, column)) > fabsf(a(pivot, column))) pivot = r;
        if (pivot != column) {
            for (int c = 0; c < N; c++) exchange(a(pivot, c), a(column, c));
            for (int k = 0; k < K; k++) exchange(b(pivot, k), b(column, k));
        }
        for (int r = 0; r < N; r++) {
            if (r == column) continue;
            float factor = a(r, column) / a(column, column);
            for (int c = column; c < N; c++) a(r, c) -= factor * a(column, c);
            for (int k = 0; k < K; k++) b(r, k) -= factor * b(column, k);
        }
    }
    for (int r = 0; r < N; r++)
        for (int k = 0; k < K; k++) b(r, k) /= a(r, r);
    return b;
}

struct Sighting {
    float range, bearing, height, delay;
};

// The state is x, y, height, speed, heading and rate of turn.
struct Track {
    Matrix<6, 1> state;
    float misfit;
    int sightings;
};

__global__ void fit_tracks(Track *tracks, const Sighting *sightings, int n, int most_sightings, float *variances) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= n) return;
    Track &track = tracks[id];
    Matrix<6, 1> x = track.state;
    Matrix<6, 6> P = Matrix<6, 6>::diagonal(0.5f);
    for (int k = 0; k < track.sightings && k < most_sightings; k++) {
        Sighting seen = sightings[k * n + id];
        float dt = seen.delay, speed = x(3, 0), heading = x(4, 0);
        Matrix<6, 6> F = Matrix<6, 6>::diagonal(1);
        F(0, 3) = dt * cosf(heading), F(0, 4) = -dt * speed * sinf(heading);
        F(1, 3) = dt * sinf(heading), F(1, 4) = dt * speed * cosf(heading);
        F(4, 5) = dt;
        x(0, 0) += dt * speed * cosf(heading);
        x(1, 0) += dt * speed * sinf(heading);
        x(4, 0) += dt * x(5, 0);
        P = F * P * F.transposed() + Matrix<6, 6>::diagonal(0.05f * dt);

        float range = sqrtf(x(0, 0) * x(0, 0) + x(1, 0) * x(1, 0));
        Matrix<3, 6> H = Matrix<3, 6>::diagonal(1);
        H(0, 0) = x(0, 0) / range, H(0, 1) = x(1, 0) / range;
        H(1, 0) = -x(1, 0) / (range * range), H(1, 1) = x(0, 0) / (range * range);
        Matrix<3, 1> surprise = {{seen.range - range, seen.bearing - atan2f(x(1, 0), x(0, 0)), seen.height - x(2, 0)}};
        Matrix<3, 3> S = H * P * H.transposed() + Matrix<3, 3>::diagonal(0.2f);
        Matrix<6, 3> gain = solve(S, H * P).transposed();
        x = x + gain * surprise;
        P = (Matrix<6, 6>::diagonal(1) - gain * H) * P;
        track.misfit += (surprise.transposed() * solve(S, surprise))(0, 0);
    }
    track.state = x;
    for (int i = 0; i < 6; i++) variances[id * 6 + i] = P(i, i);
}
