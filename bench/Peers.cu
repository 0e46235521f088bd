//===- Peers.cu - cuBLASLt at its best, and one fused activation ----------===//
//
// PyTorch takes only the first of cuBLASLt's candidates, and has no fused
// SwiGLU. These C functions let the drivers try them all.
//
//===----------------------------------------------------------------------===//

#include <cublasLt.h>
#include <cuda_bf16.h>

#include <cstdint>
#include <memory>

namespace {

constexpr int kMaxCandidates = 12;
constexpr int kVectorElements = 8;
constexpr int kBlockThreads = 256;

/// cuBLASLt is column-major, so it computes Cᵀ = Bᵀ·Aᵀ.
struct Plan {
  cublasLtMatmulDesc_t matmul = nullptr;
  cublasLtMatrixLayout_t a = nullptr, b = nullptr, c = nullptr;
  cublasLtMatmulHeuristicResult_t candidates[kMaxCandidates] = {};

  ~Plan() {
    cublasLtMatmulDescDestroy(matmul);
    for (cublasLtMatrixLayout_t layout : {a, b, c})
      cublasLtMatrixLayoutDestroy(layout);
  }

  template <typename T>
  cublasStatus_t set(cublasLtMatmulDescAttributes_t name, T value) {
    return cublasLtMatmulDescSetAttribute(matmul, name, &value, sizeof(value));
  }
};

struct alignas(16) Vector {
  __nv_bfloat16 elements[kVectorElements];
};

} // namespace

static cublasLtHandle_t getHandle() {
  static cublasLtHandle_t handle = nullptr;
  if (!handle)
    cublasLtCreate(&handle);
  return handle;
}

/// Plans a row-major product with a bf16 result. With `bias`, the epilogue adds
/// it and applies GELU. Returns null if cuBLASLt has no candidate.
extern "C" void *planMatmul(int64_t m, int64_t n, int64_t k, int64_t isNk,
                            int64_t isFp8, int64_t fastAccumulate, void *bias,
                            int64_t workspaceBytes, int *numCandidates) {
  auto plan = std::make_unique<Plan>();
  cudaDataType_t type = isFp8 ? CUDA_R_8F_E4M3 : CUDA_R_16BF;
  int64_t rows = isNk ? k : n, columns = isNk ? n : k;
  if (cublasLtMatmulDescCreate(&plan->matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F) ||
      cublasLtMatrixLayoutCreate(&plan->a, type, k, m, k) ||
      cublasLtMatrixLayoutCreate(&plan->b, type, rows, columns, rows) ||
      cublasLtMatrixLayoutCreate(&plan->c, CUDA_R_16BF, n, m, n) ||
      plan->set<int32_t>(CUBLASLT_MATMUL_DESC_TRANSA,
                         isNk ? CUBLAS_OP_T : CUBLAS_OP_N))
    return nullptr;
  if (fastAccumulate && plan->set<int8_t>(CUBLASLT_MATMUL_DESC_FAST_ACCUM, 1))
    return nullptr;
  if (bias && (plan->set<uint32_t>(CUBLASLT_MATMUL_DESC_EPILOGUE,
                                   CUBLASLT_EPILOGUE_GELU_BIAS) ||
               plan->set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias)))
    return nullptr;

  cublasLtMatmulPreference_t preference = nullptr;
  bool failed =
      cublasLtMatmulPreferenceCreate(&preference) ||
      cublasLtMatmulPreferenceSetAttribute(
          preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspaceBytes,
          sizeof(workspaceBytes)) ||
      cublasLtMatmulAlgoGetHeuristic(
          getHandle(), plan->matmul, plan->b, plan->a, plan->c, plan->c,
          preference, kMaxCandidates, plan->candidates, numCandidates);
  cublasLtMatmulPreferenceDestroy(preference);
  return failed || !*numCandidates ? nullptr : plan.release();
}

extern "C" void destroyPlan(void *plan) { delete static_cast<Plan *>(plan); }

/// Returns a `cublasStatus_t`.
extern "C" int runMatmul(void *opaque, int64_t candidate, void *a, void *b,
                         void *c, void *workspace, int64_t workspaceBytes,
                         cudaStream_t stream) {
  const auto *plan = static_cast<Plan *>(opaque);
  const float one = 1, zero = 0;
  return cublasLtMatmul(getHandle(), plan->matmul, &one, b, plan->b, a, plan->a,
                        &zero, c, plan->c, c, plan->c,
                        &plan->candidates[candidate].algo, workspace,
                        workspaceBytes, stream);
}

static __global__ void swiglu(const Vector *both, Vector *out, int width) {
  int column = blockIdx.x * kBlockThreads + threadIdx.x;
  if (column >= width)
    return;
  int64_t start = int64_t{blockIdx.y} * width;
  Vector gate = both[2 * start + column];
  Vector up = both[2 * start + width + column];
  Vector result;
  for (int i = 0; i < kVectorElements; ++i) {
    float g = gate.elements[i], u = up.elements[i];
    result.elements[i] = __fdividef(g * u, 1 + __expf(-g));
  }
  out[start + column] = result;
}

/// Each row of `both` holds `n` gates and then `n` values, where `n` is a
/// multiple of 8. Returns a `cudaError_t`.
extern "C" int runSwiglu(void *both, void *out, int64_t m, int64_t n,
                         cudaStream_t stream) {
  int width = n / kVectorElements;
  dim3 grid((width + kBlockThreads - 1) / kBlockThreads, m);
  swiglu<<<grid, kBlockThreads, 0, stream>>>(static_cast<Vector *>(both),
                                             static_cast<Vector *>(out), width);
  return cudaGetLastError();
}
