package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kernmap/internal/toolchain"
	"kernmap/templates/markdown"
)

// files has each file's content by its path. In a change, gone deletes a file.
type files map[string]string

const gone = "(gone)"

func (f files) with(change files) files {
	changed := maps.Clone(f)
	maps.Copy(changed, change)
	maps.DeleteFunc(changed, func(_, content string) bool { return content == gone })
	return changed
}

func (f files) save(t *testing.T, folder string) string {
	t.Helper()
	for name, content := range f {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// repository is a scratch git repository, which is the working folder.
type repository struct{ *testing.T }

func newRepository(t *testing.T, commits ...files) repository {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r := repository{t}
	r.git("init", "-q", "-b", "main")
	for _, content := range commits {
		r.commit(content)
	}
	return r
}

func (r repository) git(args ...string) {
	r.Helper()
	toolchain.Run(r.T, nil, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
}

func (r repository) commit(content files) {
	r.Helper()
	r.git("rm", "-rqf", "--ignore-unmatch", ".")
	content.save(r.T, ".")
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", "change")
}

// verdicts runs diff --json, and spells each group that differs: "host a@a.hip b@b.hip; added c@c.ll".
func verdicts(t *testing.T, args ...string) string {
	t.Helper()
	got := run(t, "", append([]string{"diff", "--json"}, args...)...)
	var reply struct {
		Verdict string
		Kernels []struct {
			Verdict string
			Members []struct{ Name, File string }
		}
	}
	if err := json.Unmarshal([]byte(got.stdout), &reply); err != nil {
		t.Fatalf("%v\n%s", err, got.stderr)
	}
	passes := func(verdict string) bool { return verdict == "same" || verdict == "no_known_change" }
	if passes(reply.Verdict) != (got.code == exitOK) {
		t.Errorf("the verdict %s exits %d", reply.Verdict, got.code)
	}
	var groups []string
	for _, group := range reply.Kernels {
		text := group.Verdict
		for _, m := range group.Members {
			text += " " + m.Name + "@" + m.File
		}
		if !passes(group.Verdict) {
			groups = append(groups, text)
		}
	}
	return strings.Join(groups, "; ")
}

func irKernel(name, parameters string) string {
	return "define amdgpu_kernel void @" + name + "(" + parameters + ") {\n  ret void\n}\n"
}

// tile is a template that is launched with two lists of arguments.
func tile(parameters, first, second, signature string) string {
	return fmt.Sprintf("template <%s> __global__ void tile(%s) {}\nvoid go() { tile<%s><<<1, 1>>>(0); tile<%s><<<1, 1>>>(0); }\n", parameters, signature, first, second)
}

const (
	narrowArgs = "#pragma once\nstruct Args { int n; float* out; };\n"
	wideArgs   = "#pragma once\nstruct Args { int n; float* out; int stride; };\n"
)

func sampleProject() files {
	return files{
		settingsName:         "define: WIDTH=2\n",
		"Makefile":           "FLAGS = -DWIDTH=2 -DQUIET\n",
		"src/rows.hip":       "struct Row { int v[WIDTH]; };\n__global__ void rows(Row r) {}\n",
		"README.md":          "A `__global__` word.",
		"include/args.h":     narrowArgs,
		"include/common.h":   "#include \"args.h\"\n",
		"include/fill.cuh":   "#pragma once\n__global__ void fill(float* p, int n) {}\n",
		"src/a.hip":          "#include \"common.h\"\n#include \"fill.cuh\"\n__global__ void a(Args args) {}\n",
		"src/b.hip":          "#include \"common.h\"\n#include \"fill.cuh\"\n__global__ void b(Args args) {}\n",
		"src/opaque.hip":     "#include <vendor/tensor.h>\n#include \"far/shape.h\"\n__global__ void opaque(Tensor t, Shape s) {}\n",
		"src/generic.hip":    "#include \"traits.h\"\ntemplate <class T> __global__ void generic(T t) {}\nvoid go(Traits t) { launch(generic<decltype(t)>, t); }\n",
		"src/traits.h":       "struct Traits { int n; };\n",
		"other/far/shape.h":  "#include \"extent.h\"\nstruct Shape { Extent rows; };\n",
		"other/far/extent.h": "typedef int Extent;\n",
		"src/index.h":        "typedef int Index;\nstruct Tally { int n; };\n",
		"src/count.hip": "#include \"index.h\"\ntemplate <class I> __global__ void count(I n) { Tally t; t.n = n - 1; }\n" +
			"template <class I> void go(I n) { launch(count<I>, n); }\nvoid run(Index n) { go(n); }\n",
		"src/other.h":  "namespace other { typedef char Extent; }\n",
		"src/wave.h":   "#ifdef __gfx1100__\ntypedef short Mask;\n#else\ntypedef int Mask;\n#endif\n",
		"src/wave.hip": "#include \"wave.h\"\n__global__ void wave(Mask m) {}\n",
		"src/picked.h": "typedef int Picked;\n",
		"src/pick.hip": "#define CHOICE \"picked.h\"\n#include CHOICE\n__global__ void pick(Picked p) {}\n",
		"src/tile.hip": tile("int N", "1", "2", "int n"),
		"gen.py":       "print(\"\"\"\n__global__ void made(T t) { one; }\n\"\"\")\n",
		"src/off.hip":  "#ifdef OFF\n__global__ void off(int n) {}\n#endif\n__global__ void stays(int n) {}\n",
		"ir/k.ll":      irKernel("k", "i32 %n, ptr addrspace(1) %p") + irKernel("l", "i32 %n"),
		"ir/m.ll":      irKernel("m", "i32 %n"),
	}
}

func TestDiffOfFoldersAndCommits(t *testing.T) {
	base := sampleProject()
	for name, test := range map[string]struct {
		change files
		want   string
	}{
		"files without kernels":        {files{"README.md": "", "tool.py": "print()", "data.bin": "\x00\x01", "src/host.cpp": "int main() {}", "empty.h": ""}, ""},
		"a header, two deep":           {files{"include/args.h": wideArgs}, "host a@src/a.hip b@src/b.hip"},
		"a header's other type":        {files{"include/args.h": narrowArgs + "struct Unused { int n; };\n"}, ""},
		"a header's kernel":            {files{"include/fill.cuh": "__global__ void fill(float* p, long n) {}\n"}, "host fill@include/fill.cuh"},
		"a dropped include":            {files{"src/a.hip": "#include \"common.h\"\n__global__ void a(Args args) {}\n"}, ""},
		"a header off the path":        {files{"other/far/extent.h": "typedef long Extent;\n"}, "undecided opaque@src/opaque.hip"},
		"a template's argument":        {files{"src/traits.h": "struct Traits { long n; };\n"}, "undecided generic@src/generic.hip"},
		"a template's number":          {files{"src/index.h": "typedef long Index;\nstruct Tally { int n; };\n"}, "undecided count@src/count.hip"},
		"no template's number":         {files{"src/index.h": "typedef int Index;\nstruct Tally { long n; };\n"}, ""},
		"a header that only comes":     {files{"src/opaque.hip": "#include \"other.h\"\n" + base["src/opaque.hip"]}, ""},
		"another GPU's branch":         {files{"src/wave.h": strings.Replace(base["src/wave.h"], "short", "long", 1)}, "undecided wave@src/wave.hip"},
		"an include by a macro":        {files{"src/picked.h": "typedef long Picked;\n"}, "host pick@src/pick.hip"},
		"a template's new parameter":   {files{"src/tile.hip": tile("int N, bool B", "1, true", "2, true", "int n")}, ""},
		"and its new argument":         {files{"src/tile.hip": tile("int N, bool B", "1, true", "2, true", "long n")}, "host tile<1>@src/tile.hip tile<2>@src/tile.hip"},
		"a repeated declaration":       {files{"src/opaque.hip": base["src/opaque.hip"] + "#if A\n__global__ void opaque(Tensor t, Shape s);\n#endif\n"}, ""},
		"a script that writes kernels": {files{"gen.py": strings.Replace(base["gen.py"], "one", "two", 1)}, ""},
		"moved files": {files{
			"ir/k.ll": gone, "ir/new/j.ll": base["ir/k.ll"], "src/opaque.hip": gone, "lib/o.hip": base["src/opaque.hip"],
		}, ""},
		"a moved kernel": {files{"ir/k.ll": irKernel("k", "i32 %n, ptr addrspace(1) %p"), "ir/m.ll": base["ir/m.ll"] + irKernel("l", "i32 %n")}, ""},
		"a kernel moved to a header": {files{
			"src/a.hip": "#include \"a.cuh\"\n", "src/a.cuh": "#include \"common.h\"\n__global__ void a(Args args) {}\n",
		}, ""},
		"moved out of a branch":        {files{"src/off.hip": "__global__ void stays(int n) {}\n", "src/on.hip": "__global__ void off(long n) {}\n"}, "host off@src/on.hip"},
		"moved and changed":            {files{"ir/m.ll": gone, "ir/n.ll": irKernel("m", "i64 %n")}, "host m@ir/n.ll"},
		"removed and added":            {files{"ir/m.ll": gone, "ir/n.ll": irKernel("n", "i32 %n")}, "host m@ir/m.ll; added n@ir/n.ll"},
		"a broken file":                {files{"ir/m.ll": "\x00"}, "undecided @ir/m.ll"},
		"a new stand-in":               {files{"k.co": "version https://git-lfs.example/spec/v1\n"}, "added @k.co"},
		"a macro in the settings":      {files{settingsName: "define: WIDTH=4\n"}, "host rows@src/rows.hip"},
		"a macro of the build":         {files{"Makefile": "FLAGS = -DWIDTH=4 -DQUIET\n"}, "undecided rows@src/rows.hip"},
		"an idle macro of the build":   {files{"Makefile": "FLAGS = -DWIDTH=2\n"}, ""},
		"the packing of the build":     {files{"Makefile": "FLAGS = -DWIDTH=2 -DQUIET -fpack-struct\n"}, "undecided @Makefile"},
		"a change that ignores itself": {files{settingsName: "define: WIDTH=2\nignore: ir\n", "ir/m.ll": gone}, "host m@ir/m.ll"},
	} {
		t.Run(name, func(t *testing.T) {
			changed := base.with(test.change)
			if got := verdicts(t, base.save(t, t.TempDir()), changed.save(t, t.TempDir())); got != test.want {
				t.Errorf("folders: got %q, want %q", got, test.want)
			}
			newRepository(t, base, changed)
			if got := verdicts(t, "--git", "HEAD~..HEAD"); got != test.want {
				t.Errorf("commits: got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAChangeOutsideTheSourcesReachesTheKernel(t *testing.T) {
	const sized = "struct S { int v[N]; };\n"
	for _, test := range []struct{ source, name, content string }{
		{"#include \"types.txt\"\n", "types.txt", "struct S { int v[@]; };\n"},
		{"#include \"config.h\"\n" + sized, "config.h.in", "#define N @\n"},
		{sized, "Makefile", "FLAGS = -D N=@\n"},
		{sized, "Makefile", "FLAGS=-DN=@\n"},
		{sized, "setup.py", `flags = ["-O3", "-DN=@"]`},
		{sized, "CMakeLists.txt", "target_compile_definitions(k PRIVATE\n  N=@\n)\n"},
	} {
		side := func(value string) string {
			return files{"k.hip": test.source + "__global__ void k(S s) {}\n", test.name: strings.ReplaceAll(test.content, "@", value)}.save(t, t.TempDir())
		}
		if got, want := verdicts(t, side("2"), side("3")), "undecided k@k.hip"; got != want {
			t.Errorf("%s: got %q, want %q", test.content, got, want)
		}
	}
}

func TestAKernelStaysWhileItsHeaderHasIt(t *testing.T) {
	const include, stays = "#include \"k.cuh\"\n", "__global__ void stays(int n) {}\n"
	base := files{"k.cuh": "#ifndef OFF\n__global__ void k(int n) {}\n#endif\n", "a.hip": include + stays}
	for text, want := range map[string]string{
		"#ifndef __HIP_DEVICE_COMPILE__\n" + include + "#endif\n" + stays: "",
		"#ifndef __HIP_DEVICE_COMPILE__\n" + include + "#endif\n":         "host stays@a.hip",
		"#define OFF\n" + include + stays:                                 "host k@k.cuh",
	} {
		if got := verdicts(t, base.save(t, t.TempDir()), base.with(files{"a.hip": text}).save(t, t.TempDir())); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAHeadersUnusedKernelStaysWhenItsIncluderGainsAKernel(t *testing.T) {
	const include, own = "#include \"k.cuh\"\n", "__global__ void own(int n) {}\n"
	for launch, want := range map[string]string{"": "added own@a.hip", "void go() { k<2><<<1, 1>>>(0); }\n": "host k<2>@k.cuh; added own@a.hip"} {
		base := files{"k.cuh": "template <int N> __global__ void k(int n) {}\n#ifndef OFF\n__global__ void declared(int n);\n#endif\n", "a.hip": include + launch}
		if got := verdicts(t, base.save(t, t.TempDir()), base.with(files{"a.hip": include + own}).save(t, t.TempDir())); got != want {
			t.Errorf("%q: got %q, want %q", launch, got, want)
		}
	}
}

func TestOnlyWhatAKernelCanNameIsDoubted(t *testing.T) {
	const (
		kernel  = "__global__ void k(Tensor t, Box b) {}\n"
		counted = "struct Box { int count; };\n" + kernel
		sized   = "struct Box { int v[count]; };\n" + kernel
		inner   = "namespace lib { namespace inner { constexpr int count = @; } }\n"
	)
	for _, test := range []struct {
		header, source string
		doubted        bool
	}{
		{inner, counted, false},
		{inner, "namespace lib {\n" + counted + "}\n", false},
		{inner, "namespace lib::inner {\n" + sized + "}\n", true},
		{inner, "using namespace lib::inner;\n" + sized, true},
		{inner, "using lib::inner::count;\n" + sized, true},
		{inner, "namespace in = lib::inner;\nusing namespace in;\n" + sized, true},
		{inner, "#define IN lib::inner\nstruct Box { int v[IN::count]; };\n" + kernel, true},
		{inner, "#define BEGIN(n) namespace n {\nBEGIN(lib::inner)\n" + sized + "}\n", true},
		{"namespace v2 { int f(); }\nnamespace v3 { int f(); }\nusing namespace v@;\n", counted, false},
		{"namespace v2 { const int count = 2; }\nnamespace v3 { const int count = 3; }\nusing namespace v@;\n", sized, true},
		{"using namespace unseen@;\n", counted, true},
		{"struct Box { int n; constexpr int operator[](int i) const { return @; } };\n", kernel, false},
		{"inline namespace v1 { constexpr int count = @; }\n", sized, true},
		{"namespace { constexpr int count = @; }\n", sized, true},
		{"namespace lib {\n#define count @\n}\n", sized, true},
		{"REGISTER(half@, _Float16)\n", "struct Box { _Float16 h; };\n" + kernel, false},
		{"#define _Float16 half@\n", "struct Box { _Float16 h; };\n" + kernel, true},
		{"#define __host__ HOST@\n", "struct Box { __host__ constexpr int one() { return 1; } };\n" + kernel, false},
		{"struct Tally { int n[@]; };\n", "template <class I> __global__ void k(I i) { Tally t; int n = t.n[0] ? i : 0; }\n", false},
		{"struct Tally { int n[@]; };\n", "template <class I> __global__ void k(I i, I j) { Tally t = flag ? i : j; }\n", true},
	} {
		side := func(value string) string {
			source := "#include <vendor/tensor.h>\n#include \"lib.h\"\n" + test.source
			return files{"lib.h": strings.ReplaceAll(test.header, "@", value), "k.hip": source}.save(t, t.TempDir())
		}
		if got := verdicts(t, side("2"), side("3")); (got != "") != test.doubted {
			t.Errorf("%s%sgot %q", test.header, test.source, got)
		}
	}
}

func TestDiffOfTritonCachesCountsEachKernelOnce(t *testing.T) {
	cache := func(entries ...string) string {
		folder := t.TempDir()
		for _, entry := range entries {
			name, recorded, _ := strings.Cut(entry, "=")
			if err := os.CopyFS(filepath.Join(folder, name), os.DirFS(tritonCache+recorded)); err != nil {
				t.Fatal(err)
			}
		}
		return folder
	}
	if got, want := verdicts(t, cache("A=full"), cache("A=full", "B=specialised")), "added scale@B/scale.hsaco"; got != want {
		t.Errorf("a new variant: got %q, want %q", got, want)
	}
	if got := verdicts(t, cache("A=full", "B=specialised"), cache("C=specialised", "D=full")); got != "" {
		t.Errorf("the same variants under other hashes: got %q", got)
	}
	onlyIR := cache("B=specialised")
	for _, name := range []string{"B/scale.hsaco", "B/scale.amdgcn"} {
		if err := os.Remove(filepath.Join(onlyIR, name)); err != nil {
			t.Fatal(err)
		}
	}
	wantContains(t, run(t, "", "diff", cache("A=full"), onlyIR).stdout, "factor", "global_scratch")
}

func TestHTMLOfCommitsHasTheMaps(t *testing.T) {
	base := sampleProject()
	newRepository(t, base, base.with(files{"include/args.h": wideArgs, "ir/m.ll": gone, "ir/k.ll": "\x00"}))
	page := run(t, "", "diff", "--html", "--git", "HEAD~..").stdout
	wantContains(t, page, "<html", "args.stride", "src/b.hip", "kernel removed", "This side has no such kernel.", "cannot be read")
	if strings.Contains(page, "in place of /dev/null") {
		t.Error("the file asks for an input that it cannot take")
	}
}

func TestDiffOfCommitsTakesRangesAndPaths(t *testing.T) {
	base := sampleProject()
	r := newRepository(t, base)
	r.git("checkout", "-qb", "topic")
	r.commit(base.with(files{"include/args.h": wideArgs, "ir/m.ll": gone, "moved/m.ll": base["ir/m.ll"]}))
	r.git("checkout", "-q", "main")
	r.commit(base.with(files{"ir/late.ll": irKernel("late", "i32 %n")}))
	t.Chdir("src")
	const both = "host a@src/a.hip b@src/b.hip"
	for operands, want := range map[string]string{
		"main..topic":             "host late@ir/late.ll; " + both,
		"main...topic":            both,
		"...topic a.hip":          "host a@src/a.hip",
		"main...topic ../include": both,
		"main...topic ../ir/*.ll": "",
	} {
		if got := verdicts(t, append([]string{"--git"}, strings.Fields(operands)...)...); got != want {
			t.Errorf("%s: got %q, want %q", operands, got, want)
		}
	}
	for operands, want := range map[string]string{
		"main": "no range", "main..none": `no commit "none"`, "main..topic typo": "src/typo", "main..topic --svg": "does not apply",
	} {
		got := run(t, "", append([]string{"diff", "--git"}, strings.Fields(operands)...)...)
		if got.code != exitError || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: exit %d, %s", operands, got.code, got.stderr)
		}
	}
}

func TestDiffOfCommitsFollowsLinksAndDoubtsSubmodules(t *testing.T) {
	r := newRepository(t)
	files{"real/types.h": narrowArgs, "a.hip": "#include \"args.h\"\n__global__ void a(Args args) {}\n"}.save(t, ".")
	if err := os.Symlink("real/types.h", "args.h"); err != nil {
		t.Skip(err)
	}
	for _, digit := range []string{"1", "2"} {
		r.git("add", "a.hip", "args.h", "real")
		r.git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat(digit, 40)+",vendor")
		r.git("commit", "-qm", "change")
		files{"real/types.h": wideArgs}.save(t, ".")
	}
	if got, want := verdicts(t, "--git", "HEAD~.."), "host a@a.hip; undecided @vendor"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := verdicts(t, "--git", "HEAD~..", "--settings", tempFile(t, "s.yml", "ignore: [vendor]")), "host a@a.hip"; got != want {
		t.Errorf("with the submodule ignored: got %q, want %q", got, want)
	}
}

func TestDiffAndAuditWalkAFolderAlike(t *testing.T) {
	side := func(parameter string) string {
		top := files{
			"tree/k.ll": irKernel("k", "i32 %n"), "tree/real/l.ll": irKernel("l", "i32 %n"),
			"tree/.hg/old.ll": irKernel("old", parameter), "outside/far.ll": irKernel("far", parameter),
		}.save(t, t.TempDir())
		for link, target := range map[string]string{"again": "real", "loop": ".", "vendor": "../outside"} {
			if err := os.Symlink(target, filepath.Join(top, "tree", link)); err != nil {
				t.Skip(err)
			}
		}
		return filepath.Join(top, "tree")
	}
	before := side("i32 %n")
	if got, want := verdicts(t, before, side("i64 %n")), "undecided @vendor"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := verdicts(t, before, before); got != "" {
		t.Errorf("a folder differs from itself: %q", got)
	}
	wantContains(t, succeed(t, "", "audit", before), "2 kernels")
}

func TestLaunchersAreCheckedInEveryComparison(t *testing.T) {
	const pairing = "launchers:\n  - {file: launch.cpp, struct: Packed, kernels: 'ir/*.ll', name: k}\n"
	base := sampleProject().with(files{settingsName: pairing, "launch.cpp": "struct Packed { int n; float* p; };\nstruct Other { char c; };\n"})
	for name, test := range map[string]struct {
		change files
		want   string
	}{
		"a match":          {nil, ""},
		"a mismatch":       {files{"launch.cpp": "struct Packed { float* p; int n; };\n"}, "host k@ir/k.ll"},
		"a renamed struct": {files{"launch.cpp": "struct Renamed { int n; float* p; };\n"}, "undecided @launch.cpp"},
		"no launcher":      {files{"launch.cpp": gone}, "undecided @launch.cpp"},
		"no kernel":        {files{"ir/k.ll": gone}, "undecided @launch.cpp"},
	} {
		folder := base.with(test.change).save(t, t.TempDir())
		if got := verdicts(t, folder, folder); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	folder := files{settingsName: "launcher: []\n"}.save(t, t.TempDir())
	wantContains(t, run(t, "", "diff", folder, folder).stderr, settingsName, "launcher not found")
}

func TestMarkdownOfFoldersFitsAComment(t *testing.T) {
	before, after := files{}, files{}
	for n := range 600 {
		name := fmt.Sprintf("k%d", n)
		before["all.ll"] += irKernel(name, "i32 %n")
		after["all.ll"] += irKernel(name, "i64 %"+name+", i32 %n")
	}
	got := run(t, "", "diff", "--markdown", before.save(t, t.TempDir()), after.save(t, t.TempDir())).stdout
	if len(got) > markdown.MaxLength || !slices.ContainsFunc(strings.Split(got, "\n"), func(line string) bool { return strings.HasPrefix(line, "Left out") }) {
		t.Errorf("%d bytes, which end in %q", len(got), got[max(0, len(got)-200):])
	}
	wantContains(t, got, "600 kernels")
}
