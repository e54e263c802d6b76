// Eigen, as the system installs it.
// flags: -I/usr/include/eigen3 --expt-relaxed-constexpr -fmad=false -DEIGEN_DONT_VECTORIZE
#include <Eigen/Dense>

#include "../../lower/cases/agree.cuh"

BOTH float sample(int seed, int index) { return static_cast<float>(bits(seed, index) % 17) - 8; }

BOTH float total(const Eigen::Ref<const Eigen::Vector3f>& vector) { return vector.sum(); }
BOTH void scale(Eigen::Ref<Eigen::Vector3f> vector, float factor) { vector *= factor; }

CASE(matrices) {
  Eigen::Matrix3f matrix;
  for (int i = 0; i < 9; ++i) matrix(i / 3, i % 3) = sample(seed, i);
  const Eigen::Vector3f vector(sample(seed, 9), 2, sample(seed, 10));
  const Eigen::Matrix3f square = matrix * matrix.transpose() + Eigen::Matrix3f::Identity();
  log.bytes(square);
  log.bytes(Eigen::Vector3f(square * vector));
  log.bytes(Eigen::Vector3f(vector.cross(matrix.col(1))));
  log(matrix.determinant());
  log(matrix.block<2, 2>(1, 1).cwiseAbs().maxCoeff());
  log((matrix.array() * 2 + 1).sum());
}

CASE(references_and_maps) {
  float storage[9];
  for (int i = 0; i < 9; ++i) storage[i] = sample(seed, i);
  Eigen::Map<Eigen::Matrix3f> matrix(storage);
  scale(matrix.col(2), 3);
  log(total(matrix.col(2)));
  log(total(matrix.col(0) + matrix.col(1)));
  log.bytes(storage);
}
