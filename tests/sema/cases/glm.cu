// GLM, as the system installs it.
// flags: --expt-relaxed-constexpr -fmad=false
#include <cuda.h>

#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "../../lower/cases/agree.cuh"

CASE(geometry) {
  const glm::vec3 a(seed, 2, -1), b(3, seed * 2, 5);
  log.bytes(glm::cross(a, b) + 1.0f);
  log(glm::dot(a, b));
  log.bytes(glm::normalize(b));
  log.bytes(glm::clamp(glm::mix(a, b, 0.5f), 1.0f, 3.0f));
  const glm::mat4 moved = glm::scale(glm::translate(glm::mat4(1), a), glm::vec3(2));
  log.bytes(moved * glm::vec4(b, 1));
  log.bytes(glm::inverse(moved) * glm::vec4(b, 1));
  log.bytes(glm::quat(1, 0, seed, 2) * glm::quat(2, 1, 0, 1));
  log(glm::all(glm::lessThan(glm::ivec2(seed, 1), glm::ivec2(4, 4))));
}
