package conformance_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernmap/course"
	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

var hipFlags = []string{"-x", "hip", "--cuda-device-only", "--offload-arch=gfx942", "-D__AMDGCN_WAVEFRONT_SIZE=64"}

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
	seen, sources := map[string]bool{}, map[string]*engine.Kernel{}
	check := func(scene course.Scene) {
		k, err := scene.Kernel()
		if err != nil {
			t.Fatal(err)
		}
		if key := fmt.Sprint(scene.Text, k.Target); !seen[key] {
			seen[key] = true
			sceneAgrees(t, scene, k)
		}
		if source := hipOf(scene); source != "" {
			sources[source] = k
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
	sourcesAgree(t, sources)
}

func hipOf(scene course.Scene) string {
	if strings.Contains(scene.Text, "__global__") {
		return scene.Text
	}
	return scene.Source
}

func sceneAgrees(t *testing.T, scene course.Scene, k *engine.Kernel) {
	t.Helper()
	switch {
	case hipOf(scene) == scene.Text:
		if text, _, ok := strings.Cut(scene.Text, "};"); ok {
			_, launcher, err := scene.Launcher()
			if err != nil {
				t.Fatal(err)
			}
			hostAgrees(t, "#include <stddef.h>\n#include <stdbool.h>\n"+text+"};\n", launcher)
		}
	case k.Code != nil:
		if got, want := kernmapSays(k.Layout), compilerSays(scene.Text)[k.Name]; got != want {
			t.Errorf("kernmap: %s\nllc:     %s", got, want)
		}
	default:
		agreesAsShown(t, scene.Text, scene.Options, k)
	}
}

// sourcesAgree compiles the lessons' HIP, in one run since HIP's header is slow. Each text's kernel must have its arguments where the lesson shows them.
func sourcesAgree(t *testing.T, shown map[string]*engine.Kernel) {
	t.Helper()
	sources, file := slices.Sorted(maps.Keys(shown)), "#include <hip/hip_runtime.h>\n"
	for i, source := range sources {
		file += fmt.Sprintf("namespace n%03d {\n%s\n}\n", i, source)
	}
	compiled := compilerSays(string(toolchain.Run(t, []byte(file), "clang-22", append(hipFlags, "-nogpulib", "-O2", "-S", "-o", "-", "-")...)))
	names := slices.Sorted(maps.Keys(compiled))
	if len(names) != len(sources) {
		t.Fatalf("%d texts give the kernels %v", len(sources), names)
	}
	place := regexp.MustCompile(`(?:by_value|global_buffer)(@\d+\+\d+)`)
	for i, source := range sources {
		var got, want []string
		for _, match := range place.FindAllStringSubmatch(compiled[names[i]], -1) {
			want = append(want, match[1])
		}
		for _, f := range shown[source].OfKind(layout.Explicit) {
			got = append(got, fmt.Sprintf("@%d+%d", f.Offset, f.Size))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\nthe lesson shows %v, and clang gives %v", source, got, want)
		}
	}
}

func TestTheLessonsInstructionsAreThoseOfLLC(t *testing.T) {
	ir, err := os.ReadFile("../course/examples/put.ll")
	if err != nil {
		t.Fatal(err)
	}
	assembly := build{llvm: 22, cpu: "gfx942", codeObject: 6, infer: true}.mustCompile(t, string(ir), "-asm-verbose=false")
	if shown := course.Lessons()[course.FindLesson("loads")].Parts[0].Scene.Text; !strings.Contains(assembly, shown) {
		t.Errorf("run course/examples/build.sh, since llc now gives\n%s", assembly)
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
					argumentsAgree(t, d.Text, k, hipFlags...)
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
