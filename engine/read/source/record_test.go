package source_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/read/source"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/parse"
	"kernmap/engine/read/source/preprocess"
	"kernmap/internal/toolchain"
)

const hostHeaders = "#include <cstddef>\n#include <cstdint>\n"

func generateRecords(kind engine.Kind, seed uint64, count int) *generator {
	g := newGenerator(kind, seed)
	for range count {
		g.declaration()
	}
	return g
}

// Offsets inside a struct, those of bit-fields included, are in clang's dump of its record layouts.
func TestGeneratedRecordsMatchClang(t *testing.T) {
	dump := regexp.MustCompile(`Type: \w+ (?:\w+::)*(T\d+)\n\nLayout: <ASTRecordLayout\n  Size:(\d+)\n.*\n  Alignment:(\d+)\n(?:.*\n)*?  FieldOffsets: (.*)>`)
	for language, kind := range map[ctype.Language]engine.Kind{ctype.HIP: engine.HIP, ctype.Host: engine.Host} {
		g := generateRecords(kind, seeds(1)[0], 1000)
		text, flags := hipHeaders+g.String(), clangFlags(kind)
		if kind == engine.Host {
			text, flags = hostHeaders+g.String(), strings.Fields("-x c++ --target=x86_64-linux-gnu -w")
		}
		text += "using namespace a; using namespace b; using namespace a::inner;\n"
		for _, name := range g.records {
			text += "static_assert(sizeof(" + name + ") > 0);\n"
		}
		want := map[string]string{}
		output := toolchain.Run(t, []byte(text), "clang-22", append(flags, "-fsyntax-only", "-Xclang", "-fdump-record-layouts-simple", "-")...)
		for _, found := range dump.FindAllStringSubmatch(string(output), -1) {
			want[found[1]] = strings.Join(found[2:], " ")
		}

		preprocessed, _ := preprocess.Run(g.String(), preprocess.Environment{NeverDefined: func(string) bool { return true }})
		file, err := parse.Read(preprocessed, language, ctype.Linux)
		if err != nil {
			t.Fatal(err)
		}
		compared := 0
		for _, s := range file.Structs {
			if expected, dumped := want[s.Type.Tag.Text]; dumped {
				if compared++; spellRecord(s.Type.Tag) != expected {
					t.Errorf("%s\ngot  %s\nwant %s", s.Type.Tag, spellRecord(s.Type.Tag), expected)
				}
			}
		}
		if t.Logf("%s: %d records", kind, compared); compared < len(g.records) {
			t.Errorf("%s: compared %d records of %d", kind, compared, len(g.records))
		}
	}
}

func spellRecord(tag *ctype.Tag) string {
	if tag.Fault != nil {
		return tag.Fault.Error()
	}
	var offsets []string
	for _, field := range tag.Fields {
		if !field.Base {
			offsets = append(offsets, fmt.Sprint(field.BitOffset))
		}
	}
	return fmt.Sprintf("%d %d [%s]", 8*tag.Bytes, 8*tag.Align, strings.Join(offsets, ", "))
}

// The compiler is handed each host layout as assertions, down to the members of members.
func TestGeneratedHostStructsMatchTheCompiler(t *testing.T) {
	g := generateRecords(engine.Host, seeds(1)[0]+100, 1500)
	assertHostLayouts(t, g, source.Options{})
	toolchain.Run(t, []byte(hostHeaders+g.String()), "clang-22", strings.Fields("-x c++ --target=x86_64-linux-gnu -w -fno-access-control -fsyntax-only -")...)
}

// assertHostLayouts adds static assertions to the generated text.
func assertHostLayouts(t *testing.T, g *generator, options source.Options) {
	host, err := source.ReadHost(g.String(), options)
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range host.Names {
		l, err := host.Layout(i)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		g.line("static_assert(sizeof(%s) == %d && __alignof__(%[1]s) == %[3]d);", name, l.Segment.Size, l.Segment.Align)
		assert := func(path string, offset, size int) {
			g.line("static_assert(__builtin_offsetof(%s, %s) == %d && sizeof(((%[1]s*)0)->%[2]s) == %[4]d);", name, path, offset, size)
		}
		for _, f := range l.OfKind(layout.Explicit) {
			if strings.HasPrefix(f.Name, "m") {
				assert(f.Name, f.Offset, f.Size)
			}
			for _, m := range f.Members[:min(len(f.Members), 8)] {
				if path := strings.Trim(strings.Replace(f.Name+"."+m.Name, ".[", "[", 1), "."); !m.Padding && m.Bits == 0 && path != "" {
					assert(path, f.Offset+m.Offset, m.Size)
				}
			}
		}
	}
	t.Logf("%d structs", len(host.Names))
}
