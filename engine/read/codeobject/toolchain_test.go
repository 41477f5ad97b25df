package codeobject_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kernmap/engine/diag"
	"kernmap/engine/read/assembly"
	"kernmap/engine/read/stated/statedtest"
	"kernmap/internal/irgen"
	"kernmap/internal/toolchain"
)

// llc writes the two forms by separate code, and kernmap reads them by separate code.
func TestObjectAndAssemblyOfOneModuleAgree(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		for i, cpu := range []string{"gfx803", "gfx90a", "gfx942", "gfx1100", "gfx1201"} {
			module := []byte(irgen.Kernels(uint64(i), 12, irgen.Types))
			llc := func(form string) []byte {
				return toolchain.Run(t, module, toolchain.Versioned("llc", release), "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+cpu,
					fmt.Sprint("--amdhsa-code-object-version=", 4+i%3), "-filetype="+form)
			}
			text, err := assembly.Read(string(llc("asm")), "")
			if err != nil {
				t.Fatal(err)
			}
			objects := mustRead(t, llc("obj"))
			if len(objects) != 12 || len(text.Kernels) != 12 {
				t.Fatalf("got %d and %d kernels", len(objects), len(text.Kernels))
			}
			for j, l := range objects {
				statedtest.Same(t, text.Kernels[j].Layout(""), l)
				if len(l.Doubts) > 0 {
					t.Errorf("%s on %s: %v", l.Name, cpu, l.Doubts)
				}
			}
		}
	})
}

func TestThirtyTwoUserSGPRsOfLLVM22(t *testing.T) {
	module := "define amdgpu_kernel void @k(i32 inreg" + strings.Repeat(", i32 inreg", 29) +
		`) "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" { ret void }`
	l := mustRead(t, toolchain.Run(t, []byte(module), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1250", "-filetype=obj"))[0]
	if l.UserSGPRCount != 32 || l.Field("arg29").Location != "s31" || l.Notes[len(l.Notes)-1].Code != "user_sgpr_count_wrapped" {
		t.Errorf("got %d user SGPRs and %v", l.UserSGPRCount, l.Notes)
	}
}

func TestCodeForAnotherOSIsNamed(t *testing.T) {
	for system, code := range map[string]string{"amdpal": "not_amdhsa", "mesa3d": "amd_kernel_code_t", "unknown": "no_kernel"} {
		llc := func(form string) []byte {
			return toolchain.Run(t, fixture(t, "old.ll"), "llc-22", "-mtriple=amdgcn-amd-"+system, "-mcpu=gfx906", "-filetype="+form)
		}
		if _, err := assembly.Read(string(llc("asm")), ""); err == nil || diag.From(err).Code != diag.Code(code) {
			t.Errorf("%s assembly: got %v, want %s", system, err, code)
		}
		if _, err := layouts(t, llc("obj")); err == nil || !strings.Contains(err.Error(), "the OS "+system) {
			t.Errorf("%s object: got %v", system, err)
		}
	}
}

func build(t *testing.T, program string, args ...string) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "out.o")
	toolchain.Run(t, nil, program, append(args, "-o", path)...)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, data
}

func compileHIP(t *testing.T, flags ...string) (string, []byte) {
	t.Helper()
	return build(t, "clang-22", append(flags, "-x", "hip", "-nogpuinc", "-nogpulib", "-O2", "-fPIC", "-c",
		"--offload-arch=gfx942", "--offload-arch=gfx1100", "testdata/kernels.hip")...)
}

func TestHostLibraryHoldsEachObjectsBundle(t *testing.T) {
	plain, _ := compileHIP(t)
	packed, _ := compileHIP(t, "--offload-compress", "-Dscale=other", "-Dcount=total")
	_, library := build(t, "ld.lld-22", "-shared", "-s", plain, packed)
	var got []string
	for _, l := range mustRead(t, library) {
		got = append(got, l.Target.CPU+" "+l.Name)
	}
	slices.Sort(got)
	want := "gfx1100 _Z5othercPfsd,gfx1100 _Z5scalecPfsd,gfx1100 count,gfx1100 total,gfx942 _Z5othercPfsd,gfx942 _Z5scalecPfsd,gfx942 count,gfx942 total"
	if strings.Join(got, ",") != want {
		t.Errorf("got %q", got)
	}
}

func TestHostObjectsWithoutCodeObjectsAreNamed(t *testing.T) {
	_, relocatable := compileHIP(t, "-fgpu-rdc", "--no-offload-new-driver")
	_, newDriver := compileHIP(t, "-fgpu-rdc", "--offload-new-driver")
	_, plainC := build(t, "clang-22", "-x", "c", "-c", os.DevNull)
	for _, c := range []struct {
		data []byte
		code diag.Code
	}{{relocatable, "bitcode"}, {newDriver, "bitcode"}, {plainC, "not_amdgpu"}} {
		if _, err := layouts(t, c.data); err == nil || diag.From(err).Code != c.code {
			t.Errorf("got %v, want %s", err, c.code)
		}
	}
}
