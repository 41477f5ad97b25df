package metadata_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/pass/metadata"
)

type document struct {
	Kernels []struct {
		Name string `yaml:".name"`
		Args []struct {
			Registers string `yaml:".preload_registers"`
		} `yaml:".args"`
	} `yaml:"amdhsa.kernels"`
	Version []int `yaml:"amdhsa.version"`
}

func parse(t *testing.T, view *metadata.View) document {
	t.Helper()
	var parsed document
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(view.YAML, " !str ", " !!str ")), &parsed); err != nil {
		t.Fatalf("%v\n%s", err, view.YAML)
	}
	return parsed
}

const onlyKernargPtr = ` "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id"`

const readsGroupSizeX = ` {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %h, i64 12
  %v = load i16, ptr addrspace(4) %p
  store volatile i16 %v, ptr null
  ret void
}`

// Preloading starts at s2, so byte o is in s[2 + o/4].
func TestProposedPreloadRegisters(t *testing.T) {
	for _, test := range []struct {
		params, body string
		want         []string
	}{
		{"i32 inreg, ptr inreg, i32", "", []string{"s2", "s[4:5]", ""}},
		{"i8 inreg, i8 inreg, i16 inreg, i8", "", []string{"s2", "s2", "s2", ""}},
		{"i128 inreg, <3 x i32> inreg", "", []string{"s[2:3] s[4:5]", "s6 s7 s8 s9"}},
		{"{ i8, i8, i64 } inreg", "", []string{"s2 s2 s[4:5]"}},
		{"i64 inreg", readsGroupSizeX, []string{"s[2:3]", "s4", "s5", "s6", "s7", ""}},
	} {
		text := "define amdgpu_kernel void @k(" + test.params + ")" + onlyKernargPtr + test.body
		view := explain(t, text, engine.Options{PreloadRegisters: true})[0].Metadata
		parsed := parse(t, view)
		var got []string
		for _, argument := range parsed.Kernels[0].Args[:len(test.want)] {
			got = append(got, argument.Registers)
		}
		if !slices.Equal(got, test.want) || !slices.Equal(parsed.Version, []int{1, 3}) || !view.Proposal || !strings.Contains(view.YAML, "# Proposal") {
			t.Errorf("%s: got %q and version %v, want %q", test.params, got, parsed.Version, test.want)
		}
	}
}

func TestProposalIsOnlyForV6(t *testing.T) {
	view := explain(t, "define amdgpu_kernel void @k(i32 inreg)", engine.Options{PreloadRegisters: true, CodeObject: 5})[0].Metadata
	if view.Proposal || strings.Contains(view.YAML, "preload_registers") || !strings.Contains(view.Notes[0], "v6") {
		t.Errorf("%+v", view)
	}
}

func TestOtherSystemsHaveNoMetadata(t *testing.T) {
	view := explain(t, "define amdgpu_kernel void @k(i32)", engine.Options{OS: "amdpal"})[0].Metadata
	if view.YAML != "" || view.Directives != "" || !strings.Contains(view.Notes[0], "amdpal") {
		t.Errorf("%+v", view)
	}
}

func TestScratchIsMarkedNotInvented(t *testing.T) {
	for cpu, directive := range map[string]string{"gfx900": "system_sgpr_private_segment_wavefront_offset", "gfx942": "enable_private_segment"} {
		text := explain(t, "define amdgpu_kernel void @k(i32)", engine.Options{CPU: cpu})[0].Metadata.Directives
		if !strings.Contains(text, "; .amdhsa_"+directive+": undetermined") || strings.Contains(text, "next_free") {
			t.Errorf("%s:\n%s", cpu, text)
		}
	}
}

func TestWhatAFileDoesNotStateIsNotWritten(t *testing.T) {
	const namesNoGPU = ".amdhsa_kernel k\n.amdhsa_kernarg_size 16\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n"
	view := explain(t, namesNoGPU, engine.Options{})[0].Metadata
	if view.YAML != "" || strings.Contains(view.Directives, "workgroup_id") || !strings.Contains(view.Directives, "kernarg_segment_ptr 1") {
		t.Errorf("%+v", view)
	}
}

// A name stays one string of the document, whatever it holds.
func FuzzNameSurvivesYAML(f *testing.F) {
	for _, name := range []string{"k", "n", "0x10", "a: b", "a\n.size: 1", "'", "\"\\\u2028", " #"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		// LLVM writes DEL raw, which YAML forbids, and parse rewrites the tag.
		if name == "" || !utf8.ValidString(name) || strings.Contains(name, "\x7f") || strings.Contains(name, "!str") {
			t.Skip()
		}
		view := metadata.Write(metadata.Request{Layout: &layout.Layout{Name: name}})
		if got := parse(t, view).Kernels[0].Name; got != name {
			t.Errorf("%q came back as %q", name, got)
		}
	})
}
