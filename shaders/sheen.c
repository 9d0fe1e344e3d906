#include "shaders/sheen.h"

/* The lights lie on rings that crowd toward the horizon, where a smooth sheen has its lobe. The
   lobe is symmetric, so each ring is only a half. */
enum { RINGS = 24, SPOKES = 12, SIDE = SHEEN_TABLE_SIDE };

static float ring_root(int ring) {
    return ((float)ring + 0.5F) / RINGS;
}

static float roughness_of(int row) {
    return tw_max((float)row / (SIDE - 1), SHEEN_LEAST_ROUGHNESS);
}

static void integrate_column(int column, float lambdas[SIDE][RINGS], float albedo[SIDE][SIDE]) {
    const float pi = 3.14159265F, root = (float)column / (SIDE - 1),
                n_v = tw_max(root * root, SHEEN_LEAST_COSINE);
    float log_sines[RINGS][SPOKES];
    for (int ring = 0; ring < RINGS; ring++) {
        const float n_l = ring_root(ring) * ring_root(ring),
                    level = tw_sqrt((1 - n_v * n_v) * (1 - n_l * n_l));
        for (int spoke = 0; spoke < SPOKES; spoke++) {
            const float v_l = n_v * n_l + level * tw_cos(pi * ((float)spoke + 0.5F) / SPOKES);
            log_sines[ring][spoke] = tw_log2(1 - (n_v + n_l) * (n_v + n_l) / (2 + 2 * v_l));
        }
    }
    for (int row = 0; row < SIDE; row++) {
        const float roughness = roughness_of(row);
        const float masking = 1 + sheen_lambda(n_v, roughness, sheen_curve(0.5F, roughness));
        float sum = 0;
        for (int ring = 0; ring < RINGS; ring++) {
            const float solid_angle = 4 * pi * ring_root(ring) / (RINGS * SPOKES);
            const float weight = solid_angle / (4 * n_v * (masking + lambdas[row][ring]));
            for (int spoke = 0; spoke < SPOKES; spoke++)
                sum += weight * sheen_distribution(log_sines[ring][spoke], roughness);
        }
        albedo[row][column] = tw_min(sum, 1);
    }
}

void sheen_integrate(float albedo[SIDE][SIDE]) {
    float lambdas[SIDE][RINGS];
    for (int row = 0; row < SIDE; row++) {
        const float roughness = roughness_of(row), middle = sheen_curve(0.5F, roughness);
        for (int ring = 0; ring < RINGS; ring++)
            lambdas[row][ring] = sheen_lambda(ring_root(ring) * ring_root(ring), roughness, middle);
    }
    for (int column = 0; column < SIDE; column++) integrate_column(column, lambdas, albedo);
}
