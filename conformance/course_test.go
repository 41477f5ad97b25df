package conformance_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/course"
	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

// agreesAsShown compiles a text for the target that kernmap shows it on.
func agreesAsShown(t *testing.T, text string, options engine.Options, k *engine.Kernel) {
	t.Helper()
	b := build{llvm: k.Target.LLVM, cpu: k.Target.CPU, codeObject: k.Target.CodeObject, infer: options.Infer}
	for _, setting := range k.Settings {
		if setting.Name == "preload" {
			b.preload = number(setting.Value)
		}
	}
	options.Kernel = ""
	agree(t, text, options, compilerSays(b.mustCompile(t, text)))
}

func TestLessonsAndTheirAnswersAgreeWithLLC(t *testing.T) {
	seen := map[string]bool{}
	check := func(scene course.Scene) {
		k, err := scene.Kernel()
		if err != nil {
			t.Fatal(err)
		}
		if key := fmt.Sprint(scene.Text, k.Target); !seen[key] {
			seen[key] = true
			agreesAsShown(t, scene.Text, scene.Options, k)
		}
	}
	for _, lesson := range course.Lessons() {
		for _, part := range lesson.Parts {
			check(part.Scene)
			d, err := engine.Open([]byte(part.Scene.Text), part.Scene.Options)
			if err != nil {
				t.Fatal(err)
			}
			posed, err := lesson.Question.Pose(d, 0)
			if err != nil {
				t.Fatal(err)
			}
			check(posed.Scene)
		}
	}
}

func TestGalleryAgreesWithTheCompilers(t *testing.T) {
	for _, shelf := range course.Gallery {
		for _, example := range shelf.Examples {
			for _, source := range example.Sides {
				d, k, err := source.Open()
				if err != nil {
					t.Fatal(err)
				}
				switch d.Kind {
				case engine.IR:
					agreesAsShown(t, d.Text, d.Options, k)
				case engine.HIP:
					argumentsAgree(t, d.Text, k, "-x", "hip", "--cuda-device-only", "--offload-arch=gfx942", "-D__AMDGCN_WAVEFRONT_SIZE=64")
				case engine.OpenCL:
					argumentsAgree(t, d.Text, k, "-x", "cl", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx942")
				case engine.Host:
					hostAgrees(t, d.Text, k)
				}
			}
		}
	}
}

func argumentsAgree(t *testing.T, text string, k *engine.Kernel, flags ...string) {
	t.Helper()
	assembly := toolchain.Run(t, []byte(text), "clang-22", append(flags, "-nogpulib", "-O2", "-S", "-o", "-", "-")...)
	want := compilerSays(string(assembly))[k.Name] + " "
	for _, f := range k.OfKind(layout.Explicit) {
		if got := fmt.Sprintf(" %s@%d+%d ", f.ValueKind, f.Offset, f.Size); !strings.Contains(want, got) {
			t.Errorf("%s is%sbut clang gives %s", f.Label, got, want)
		}
	}
}

func hostAgrees(t *testing.T, text string, k *engine.Kernel) {
	t.Helper()
	for _, f := range k.OfKind(layout.Explicit) {
		text += fmt.Sprintf("_Static_assert(__builtin_offsetof(struct %[1]s, %[2]s) == %[3]d && sizeof ((struct %[1]s *)0)->%[2]s == %[4]d, \"%[2]s\");\n",
			k.Name, f.Name, f.Offset, f.Size)
	}
	toolchain.Run(t, []byte(text), "gcc", "-fsyntax-only", "-x", "c", "-")
}
