package conformance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// checkTiling holds of every layout, whatever the input.
func checkTiling(t interface{ Fatalf(string, ...any) }, l *layout.Layout) {
	end, ids := 0, map[string]bool{}
	for _, field := range l.Fields {
		if field.Offset != end || ids[field.ID] {
			t.Fatalf("@%s: %s is at %d, after a field that ends at %d, or is there twice", l.Name, field.ID, field.Offset, end)
		}
		if field.Placement.Text == "" || field.IsArgument() && (field.Preloading.Text == "" || field.Fetch.Text == "") {
			t.Fatalf("@%s: %s lacks a reason: %+v", l.Name, field.ID, field)
		}
		end, ids[field.ID] = field.End(), true
		inner := 0
		for _, member := range field.Members {
			if member.Offset != inner {
				t.Fatalf("@%s: %s%s is at %d, not %d", l.Name, field.ID, member.Name, member.Offset, inner)
			}
			inner += member.Size
		}
		if field.Members != nil && inner != field.Size {
			t.Fatalf("@%s: the members of %s cover %d of %d bytes", l.Name, field.ID, inner, field.Size)
		}
	}
	if end < l.Segment.Size || l.UserSGPRCount > l.MaxUserSGPRs {
		t.Fatalf("@%s: fields end at %d of %d; %d user SGPRs", l.Name, end, l.Segment.Size, l.UserSGPRCount)
	}
}

func drawOptions(t *rapid.T) engine.Options {
	return engine.Options{
		CPU:        rapid.SampledFrom([]string{"gfx942", "gfx90a", "gfx1250", "gfx600", "gfx803", "gfx1100"}).Draw(t, "cpu"),
		LLVM:       rapid.SampledFrom(target.Releases).Draw(t, "release").Version,
		OS:         rapid.SampledFrom(target.OSes).Draw(t, "os").Name,
		CodeObject: rapid.SampledFrom(target.CodeObjects).Draw(t, "code object"),
		Preload:    new(rapid.IntRange(0, 20).Draw(t, "preload")),
		Infer:      rapid.Bool().Draw(t, "infer"),
	}
}

func TestFieldsTileTheSegment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		report, err := engine.Explain([]byte(generated(rapid.Uint64().Draw(t, "seed"), 10).Text()), drawOptions(t))
		if err != nil || len(report.Kernels) != 10 {
			t.Fatalf("%v", err)
		}
		for _, k := range report.Kernels {
			checkTiling(t, k.Layout)
		}
	})
}

// essence is all of a layout but line numbers and the prose that quotes them.
func essence(l *layout.Layout) string {
	text := fmt.Sprintln(l.Name, l.Target, l.Segment, l.Undetermined, l.Preload.Stop.Cause, kernmapSays(l))
	for _, f := range l.Fields {
		text += fmt.Sprintln(f.ID, f.Label, f.Content, f.Members, f.Traits, f.Location, f.Preloading.Cause, f.Fetch)
		if f.Kind == layout.Explicit {
			text += fmt.Sprintln("unread:", f.Unread)
		}
	}
	return text
}

// checkLayoutOnly returns the number of kernels that it checked.
func checkLayoutOnly(t interface{ Errorf(string, ...any) }, text string, options engine.Options) (kernels int) {
	d, err := engine.Open([]byte(text), options)
	if err != nil {
		return 0
	}
	for i := range d.Entries {
		full, err := d.Layout(i)
		if err != nil {
			continue
		}
		kernels++
		short, shortOptions, _ := d.LayoutOnly(i)
		report, err := engine.Explain([]byte(short), shortOptions)
		if err != nil || len(report.Kernels) != 1 {
			t.Errorf("%v\n%s", err, short)
		} else if got, want := essence(report.Kernels[0].Layout), essence(full); got != want {
			t.Errorf("%v\n%s\ngives\n%s\nnot\n%s", options.Query(), short, got, want)
		}
	}
	return kernels
}

func TestLayoutOnlyTextOfGeneratedKernels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if checkLayoutOnly(t, generated(rapid.Uint64().Draw(t, "seed"), 4).Text(), drawOptions(t)) != 4 {
			t.Fatal("a kernel had no layout")
		}
	})
}

// KERNMAP_CORPUS names further folders of IR to try, separated as in PATH.
func TestLayoutOnlyTextOfFiles(t *testing.T) {
	texts := kernelFiles(t)
	for _, folder := range filepath.SplitList(os.Getenv("KERNMAP_CORPUS")) {
		paths, _ := filepath.Glob(filepath.Join(folder, "*.ll*"))
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			texts[path] = string(text)
		}
	}
	kernels := 0
	for path, text := range texts {
		t.Run(filepath.Base(path), func(t *testing.T) {
			kernels += checkLayoutOnly(t, text, engine.Options{})
			for _, release := range target.Releases {
				for _, cpu := range []string{"gfx90a", "gfx803"} {
					checkLayoutOnly(t, text, engine.Options{LLVM: release.Version, CPU: cpu, OS: "amdhsa", Preload: new(16), Infer: release.Version%2 == 0 || cpu == "gfx803"})
				}
			}
		})
	}
	if t.Logf("%d kernels in %d files", kernels, len(texts)); kernels == 0 {
		t.Error("no kernel was checked")
	}
}

func TestLayoutOnlyTextHoldsNoCode(t *testing.T) {
	const text = `source_filename = "secret.cpp"
@secret.table = addrspace(3) global [4 x i32] poison
define void @secret.helper() "secret"="1" { store i32 424242, ptr addrspace(3) @secret.table ret void }
define amdgpu_kernel void @k(float %x) {
  %secret.product = fmul float %x, 4.242420e+05 ; a secret
  call float @llvm.amdgcn.rcp.f32(float %secret.product)
  call void @secret.helper()
  ret void
}`
	d, err := engine.Open([]byte(text), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	short, _, _ := d.LayoutOnly(1)
	for _, word := range []string{"secret", "4242", "fmul", "rcp"} {
		if strings.Contains(short, word) || !strings.Contains(short, "@k(") {
			t.Errorf("%q is in\n%s", word, short)
		}
	}
}

func FuzzIR(f *testing.F) {
	for _, text := range kernelFiles(f) {
		f.Add(text, uint8(0))
	}
	for i, fault := range compilerFaults {
		f.Add("; RUN: llc -mtriple=amdgcn "+fault.flags+"\n"+fault.text, uint8(i))
	}
	for _, form := range pastedForms {
		f.Add(form.make(cleanKernel), uint8(7))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		options := engine.Options{Kind: engine.IR, LLVM: target.Releases[int(choice)%len(target.Releases)].Version, Infer: choice&4 != 0, Preload: new(int(choice >> 5))}
		d, err := engine.Open([]byte(text), options)
		if err != nil || d.Kind != engine.IR {
			return
		}
		if report, err := d.Report(); err == nil {
			for _, k := range report.Kernels {
				checkTiling(t, k.Layout)
			}
			_, _, _ = d.LayoutOnly(0)
		}
	})
}
