package source_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

const hipBodies = `
__device__ int lane() { return threadIdx.y; }
__device__ int recurse(int n) { return n > 0 ? lane() + blockIdx.z : 0; }
struct Walker { __device__ int stride() const { return gridDim.y; } };
extern __shared__ int pool[];
int hostOnly() { return printf("%d", 1); }
extern "C" {
__global__ void nothing(int* p) { p[0] = 1; }
__global__ void ids(int* p) { p[threadIdx.x] = blockIdx.x; }
__global__ void usual(int* p) { p[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void plane(int* p) { p[blockIdx.y * blockDim.y + threadIdx.y] = threadIdx.z; }
__global__ void stride(int* p) { p[0] = gridDim.x * blockDim.x; }
__global__ void older(int* p) { p[hipBlockIdx_y] = hipBlockDim_z + hipGridDim_x; }
__global__ void calls(int* p) { p[0] = recurse(p[1]); }
__global__ void method(int* p) { p[0] = Walker().stride(); }
__global__ void dynamic(int* p) { extern __shared__ int s[]; p[blockDim.x] = s[p[1]]; }
__global__ void pooled(int* p) { p[blockDim.x] = pool[p[1]]; }
__global__ void fixed(int* p) { __shared__ int s[64]; s[threadIdx.x] = p[0]; __syncthreads(); p[1] = s[p[2]]; }
__global__ void prints(int* p) { printf("%d", p[0]); }
__global__ void asserts(int* p) { assert(p[0]); }
__global__ void allocates(void** p) { p[0] = malloc(4); }
__global__ void raw(int* p) { p[__builtin_amdgcn_workgroup_id_z()] = __builtin_amdgcn_workgroup_size_y(); }
__global__ void packet(int* p) { p[0] = __builtin_amdgcn_grid_size_x(); }
}`

const openCLBodies = `
size_t row(void) { return get_global_id(1); }
kernel void nothing(global int* p) { p[0] = 1; }
kernel void usual(global int* p) { p[get_global_id(0)] = 1; }
kernel void calls(global int* p) { p[row()] = 1; }
kernel void ids(global int* p, local int* l) { p[get_local_id(2)] = get_group_id(1); }
kernel void sizes(global int* p, local int* l) { p[get_local_size(1)] = get_num_groups(0); }
kernel void whole(global int* p) { p[get_global_size(2)] = get_global_offset(0); }
kernel void dims(global int* p) { p[0] = get_work_dim(); }
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void fixed(global int* p) { p[get_local_id(1)] = get_local_size(0); }
`

// deviceLibraries links Debian's rocm-device-libs, which define the built-ins.
func deviceLibraries(t *testing.T, codeObject int) (flags []string) {
	t.Helper()
	const folder = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode/"
	if _, err := os.Stat(folder); err != nil {
		toolchain.Missing(t, "the device libraries of rocm-device-libs")
	}
	for library := range strings.FieldsSeq(fmt.Sprintf("opencl hip ocml ockl oclc_abi_version_%d00 oclc_isa_version_90a oclc_wavefrontsize64_on", codeObject)) {
		flags = append(flags, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", folder+library+".bc")
	}
	return flags
}

func registers(l *layout.Layout) (names []string) {
	for _, list := range [][]layout.Register{l.UserSGPRs, l.SystemSGPRs, l.VGPRs} {
		for _, register := range list {
			names = append(names, register.Name+" "+register.String())
		}
	}
	return names
}

func TestEstimatesMatchClang(t *testing.T) {
	for _, c := range []struct {
		kind   engine.Kind
		text   string
		linked bool
	}{
		{engine.HIP, hipBodies, true},
		{engine.OpenCL, openCLBodies, true},
		// Debian's library defines a printf of its own, which would keep clang from lowering the call.
		{engine.OpenCL, `kernel void prints(global int* p) { printf("%d", p[0]); }
			kernel void beside(global int* p) { p[0] = __builtin_amdgcn_workgroup_size_x(); }`, false},
	} {
		for _, codeObject := range []int{4, 5} {
			t.Run(fmt.Sprint(c.kind, codeObject), func(t *testing.T) {
				t.Parallel()
				flags := append(clangFlags(c.kind), fmt.Sprint("-mcode-object-version=", codeObject), "-mllvm", "-amdgpu-kernarg-preload-count=4")
				if c.linked {
					flags = append(flags, deviceLibraries(t, codeObject)...)
				}
				if c.kind == engine.OpenCL {
					flags = append(flags, "-cl-std=CL1.2")
				}
				want := compile(t, headers(c.kind)+c.text, flags...)
				d := open(t, c.text, engine.Options{CodeObject: codeObject, Preload: new(4)})
				for i, entry := range d.Entries {
					checkKernel(t, d, i, want)
					got, _ := d.Layout(i)
					if a, b := fmt.Sprint(registers(got)), fmt.Sprint(registers(want[entry.Name])); a != b {
						t.Errorf("%s:\ngot  %s\nwant %s", entry.Name, a, b)
					}
				}
			})
		}
	}
}
