package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kernmap/internal/toolchain"
)

// inFolder makes a folder of files the working one.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

const (
	shapeHeader = "#pragma once\nstruct Unrelated { int confidential; };\nstruct Shape { index_t rows, cols; };\n"
	shapeKernel = "#include \"shape.h\"\n#define __global__ __attribute__((global))\n__global__ void fill(char tag, Shape shape, float* out) { *out = shape.rows; }\n"
)

func TestBuildFlags(t *testing.T) {
	inFolder(t, map[string]string{
		"k.hip": shapeKernel, "inc/shape.h": shapeHeader,
		"build/compile_commands.json": `[{"directory": "..", "file": "k.hip", "arguments": ["./trap", "-Iinc", "-Dindex_t=long", "k.hip"]}]`,
	})
	wantContains(t, run(t, "", "explain", "k.hip").stderr, "shape.h (line 1) was not found", "-I")
	wantContains(t, run(t, "", "explain", "-Iinc", "k.hip").stderr, "Included from k.hip:1:", "inc/shape.h:3:16", "struct Shape {", "-Dindex_t=")
	for _, flags := range [][]string{{"-I", "inc", "-D", "index_t=long"}, {"-p", "build"}} {
		wantContains(t, run(t, "", append([]string{"explain", "k.hip"}, flags...)...).stdout, "3 arguments in 32 bytes")
	}
	if got := run(t, "", "diff", "-Iinc", "-Dindex_t=T", "--define", "T=int", "--new-define", "T=long", "k.hip"); got.code != exitDiffers {
		t.Errorf("got %+v", got)
	}
}

func TestLinkCarriesOnlyWhatTheKernelNeeds(t *testing.T) {
	inFolder(t, map[string]string{"k.hip": shapeKernel, "shape.h": shapeHeader})
	link := strings.TrimSpace(run(t, "", "link", "-Dindex_t=long", "k.hip").stdout)
	t.Chdir(t.TempDir())
	wantContains(t, run(t, "", "explain", link).stdout, "3 arguments in 32 bytes", "shape.rows")
	in, err := openLink(link, nil)
	if err != nil || strings.Contains(in.Text, "confidential") {
		t.Errorf("got %+v, %v", in, err)
	}
}

func TestCompileSource(t *testing.T) {
	clang := []string{"--clang", toolchain.Need(t, "clang-22"), "--clang-flag=-nogpuinc", "-Iinc", "-Dindex_t=long"}
	inFolder(t, map[string]string{
		"k.hip": shapeKernel, "inc/shape.h": shapeHeader, "key": "hunter2 x;", "leak.hip": "#include \"key\"\n" + shapeKernel,
		"lambda.hip": `#define __global__ __attribute__((global))
			template <class F> __global__ void each(F body, int* out) { *out = body(); }
			auto go(double a, char b) { auto f = [=] { return a + b; }; return &each<decltype(f)>; }`,
	})
	with := func(args ...string) result { return run(t, "", append(args, clang...)...) }
	if got := with("verify", "k.hip"); got.code != exitOK || !strings.HasPrefix(got.stdout, "The prediction holds") {
		t.Errorf("got %+v", got)
	}
	if got := with("verify", "k.hip", "--clang-flag=-fpack-struct"); got.code != exitDiffers {
		t.Errorf("got %+v", got)
	}
	wantContains(t, with("explain", "--compile", "k.hip").stdout, "3 arguments in 32 bytes", "shape.rows")
	wantContains(t, with("explain", "--compile", "--json", "lambda.hip").stdout, `"name":"body"`, `"name":"out"`, `"size":16`)
	if got := with("explain", "--compile", "leak.hip"); got.code != exitError || strings.Contains(got.stderr, "hunter2") {
		t.Errorf("got %+v", got)
	}
}

func TestHipccGetsNothingThatAShellReads(t *testing.T) {
	if checkForShell("/bin/hipcc", []string{"-DN=4", "/src/k.hip"}) != nil || checkForShell("/bin/hipcc", []string{"-DN=$(id)"}) == nil {
		t.Error("the wrong arguments are refused")
	}
}

func TestOtherFormsOfIR(t *testing.T) {
	toolchain.Need(t, "llvm-dis-22")
	bitcode := toolchain.Run(t, []byte("define amdgpu_kernel void @k(i8 %a, i64 %b) { ret void }"), "llvm-as-22", "-o", "-")
	wantContains(t, run(t, string(bitcode), "explain", "-").stdout, "2 arguments in 16 bytes")
	toolchain.Need(t, "mlir-translate-22")
	const mlir = "module {\n  llvm.func @k(%a: i8, %b: !llvm.ptr<1>) attributes {rocdl.kernel} {\n    llvm.return\n  }\n}"
	wantContains(t, run(t, mlir, "explain", "-").stdout, "2 arguments in 16 bytes")
	t.Setenv("PATH", t.TempDir())
	wantContains(t, run(t, mlir, "explain", "-").stderr, "no mlir-translate on PATH")
}
