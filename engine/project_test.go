package engine_test

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

type tree = map[string]string

const takesP = "__global__ void k(P p, char after) {}\n"

func projectOf(files tree) *engine.Project {
	disk := fstest.MapFS{}
	for name, text := range files {
		disk[name] = &fstest.MapFile{Data: []byte(text)}
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			disk[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return &engine.Project{Files: disk, Include: []string{"given"}}
}

func firstLayout(p *engine.Project, options engine.Options) (*layout.Layout, error) {
	d, err := p.Open("src/k.hip", options)
	if err != nil {
		return nil, err
	}
	return d.Layout(0)
}

func argumentsInDoubt(l *layout.Layout) bool {
	return slices.ContainsFunc(l.Doubts, func(d layout.Doubt) bool { return d.Topic == layout.TopicArguments })
}

func TestIncludes(t *testing.T) {
	const small, large = "struct P { int a, b; };\n", "struct P { double a, b; };\n"
	for _, c := range []struct {
		name, text string
		files      tree
		size       int
		doubt      bool
	}{
		{"beside before -I", `#include "p.h"`, tree{"src/p.h": small, "given/p.h": large}, 8, false},
		{"angles skip the own folder", `#include <p.h>`, tree{"src/p.h": small, "given/p.h": large}, 16, false},
		{"beside the header", `#include "a/b.h"`, tree{"src/a/b.h": `#include "p.h"`, "src/a/p.h": small, "src/p.h": large}, 8, false},
		{"dots after a link", `#include "l/../p.h"`, tree{"src/l": "-> ../x/y", "x/y/z.h": "", "x/p.h": small, "src/p.h": large}, 8, false},
		{"cycle", `#include "p.h"`, tree{"src/p.h": "#pragma once\n#include \"p.h\"\n" + small}, 8, false},
		{"guard with a value", "#include \"p.h\"\n#include \"p.h\"", tree{"src/p.h": "#if !defined(G)\n#define G 1\n" + small + "#endif"}, 8, false},
		{"default is no guard", "#include \"n.h\"\nstruct P { int a[N]; };", tree{"src/n.h": "#ifndef N\n#define N 1\n#endif"}, 4, true},
		{"members", "struct P {\n#include \"m.inc\"\n};", tree{"src/m.inc": "int a, b, c;"}, 12, false},
		{"named by a macro", "#define H \"p.h\"\n#include H", tree{"src/p.h": small}, 8, false},
		{"has no include", "#if __has_include(<p.h>)\n#include <p.h>\n#else\nstruct P { int a, b; };\n#endif", tree{}, 8, true},
		{"has include", "#if __has_include(\"p.h\")\n#include \"p.h\"\n#endif", tree{"src/p.h": small}, 8, false},
		{"packing carries over", "#include \"on.h\"\nstruct P { char c; int i; };", tree{"src/on.h": "#pragma pack(1)"}, 5, false},
		{"built in stays", "#include <hip/hip_runtime.h>\nusing P = float4;", tree{"given/hip/hip_runtime.h": "struct float4 {};"}, 16, false},
		{"one is missing", "#include \"gone.h\"\n#include \"p.h\"", tree{"src/p.h": small}, 8, false},
		{"one is left open", "#include \"bad.h\"\n#include \"p.h\"", tree{"src/bad.h": "#if 0\n/* ", "src/p.h": small}, 8, false},
		{"one never ends", "#include \"bad.h\"\n" + small, tree{"src/bad.h": "#include \"bad.h\"\n#include \"bad.h\""}, 8, false},
		{"one passes a limit", "#include \"bad.h\"\n#include \"p.h\"",
			tree{"src/bad.h": "#define F(x) x x x x x x x x\nF(F(F(F(F(F(F(F(1))))))))", "src/p.h": small}, 8, false},
		{"either of two", "#ifdef W\n#include \"w.h\"\n#else\n#include \"p.h\"\n#endif", tree{"src/p.h": small, "src/w.h": large}, 8, true},
		{"the other is missing", "#ifdef W\n#include \"w.h\"\n#else\n#include \"p.h\"\n#endif", tree{"src/p.h": small}, 8, true},
		{"skipped, then read", "#ifdef W\n#include \"p.h\"\n#endif\n#include \"p.h\"", tree{"src/p.h": "#pragma once\n" + small}, 8, false},
		{"usual folder", `#include "p.h"`, tree{".git/HEAD": "", "include/p.h": small}, 8, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.files["src/k.hip"] = c.text + "\n" + takesP
			l, err := firstLayout(projectOf(c.files), engine.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if size := l.Fields[0].Size; size != c.size || argumentsInDoubt(l) != c.doubt {
				t.Errorf("P takes %d bytes, with the doubts %v", size, l.Doubts)
			}
		})
	}
}

func TestHeadersThatAreNotRead(t *testing.T) {
	const secret = "#error hunter2\nstruct P { int hunter2; };"
	for name, files := range map[string]tree{
		"../id_rsa": {"id_rsa": secret},
		"/key.pem":  {"key.pem": secret},
		"link.h":    {"src/link.h": "-> next.h", "src/next.h": "-> /key.pem", "key.pem": secret},
		"loop.h":    {"src/loop.h": "-> loop.h"},
		"twice.h":   {".git/HEAD": "", "twice.h": secret, "include/twice.h": secret},
		"no_repo.h": {"include/no_repo.h": secret},
	} {
		files["src/k.hip"] = "#include \"" + name + "\"\n" + takesP
		_, err := firstLayout(projectOf(files), engine.Options{})
		if err == nil || diag.From(err).Code != "needs_definition" {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestPlacesInHeaders(t *testing.T) {
	_, err := firstLayout(projectOf(tree{
		"src/k.hip": "\n#include \"a.h\"\n" + takesP, "src/a.h": `#include "b.h"`, "src/b.h": "\n\nstruct P { Gone g; };",
	}), engine.Options{})
	fault := diag.From(err)
	want := diag.HeaderSpan{File: "src/b.h", Span: diag.Span{Line: 3, Column: 12, Length: 4}, Text: "struct P { Gone g; };"}
	if fault.Line != 2 || fault.Column != 10 || fault.Header == nil || *fault.Header != want {
		t.Errorf("got %+v in %+v", fault.Span, fault.Header)
	}
}

func TestKernelsOfHeaders(t *testing.T) {
	p := projectOf(tree{
		"k.cuh":    "template <class T> __global__ void used(T x) {}\ntemplate <class T> __global__ void idle(T x) {}\n",
		"own.cu":   "#include \"k.cuh\"\ntemplate __global__ void used<int>(int);\n__global__ void own() {}",
		"macro.h":  "#define KERNEL extern \"C\" __global__\n",
		"macro.cu": "#include \"macro.h\"\nKERNEL void made(int) {}",
	})
	var readers sync.WaitGroup
	for file, want := range map[string][]engine.Entry{
		"own.cu":   {{Name: "_Z3ownv", Line: 3}, {Name: "_Z4usedIiEvT_", Line: 1, Header: "k.cuh"}},
		"macro.cu": {{Name: "made", Line: 2}},
	} {
		readers.Go(func() {
			if d, err := p.Open(file, engine.Options{}); err != nil || !slices.Equal(d.Entries, want) || len(d.Headers()) != 1 {
				t.Errorf("%s: got %+v, %v", file, d, err)
			}
		})
	}
	readers.Wait()
}

func TestCompileCommands(t *testing.T) {
	p := projectOf(tree{
		"src/k.hip": "#include <p.h>\n" + takesP, "build/first.h": "typedef short half_int;",
		"my inc/p.h": "#ifdef OTHER\nstruct P {};\n#else\nstruct P { T a[N]; half_int b; };\n#endif",
	})
	var err error
	p.Commands, err = engine.ReadCommands([]byte(`[{"directory": "/build", "file": "../src/k.hip",
		"command": "hipcc '-I../my inc' -D N=3 \"-DT=unsigned short\" -include first.h -fplugin=x.so -c ../src/k.hip"}]`),
		func(name string) string { return path.Clean("./" + name) })
	if err != nil {
		t.Fatal(err)
	}
	for define, size := range map[string]int{"": 8, "N=5": 12} {
		l, err := firstLayout(p, engine.Options{Define: define})
		if err != nil || l.Fields[0].Size != size || argumentsInDoubt(l) {
			t.Errorf("with %q: got %+v, %v", define, l, err)
		}
	}
}

func TestEmptyParameterListIsInDoubtOnlyFromWithin(t *testing.T) {
	for text, want := range map[string]bool{
		"#ifndef W\n__global__ void k() {}\n#else\n#include \"gone.h\"\n#endif": false,
		"__global__ void k(\n#ifdef W\nint n\n#endif\n) {}":                     true,
	} {
		if l, err := firstLayout(projectOf(tree{"src/k.hip": text}), engine.Options{}); err != nil || argumentsInDoubt(l) != want {
			t.Errorf("%q: got %+v, %v", text, l, err)
		}
	}
}
