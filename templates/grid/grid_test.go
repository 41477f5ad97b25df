package grid_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/internal/irgen"
	"kernmap/present"
	"kernmap/templates/grid"
)

const lean = `"amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id"`

func layOut(t *testing.T, text string) *layout.Layout {
	t.Helper()
	report, err := engine.Explain([]byte(text), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report.Kernels[0].Layout
}

func kernel(t *testing.T, parameters, attributes string) *layout.Layout {
	t.Helper()
	return layOut(t, "define amdgpu_kernel void @k("+parameters+") "+attributes+" {\n  ret void\n}")
}

func spell(m *grid.Map) string {
	var lines []string
	for _, row := range m.Rows {
		words := []string{fmt.Sprint(row.Offset)}
		for _, bracket := range row.Brackets {
			words = append(words, fmt.Sprintf("%s@%d", bracket.Register, bracket.Column))
		}
		for _, cell := range row.Cells {
			words = append(words, fmt.Sprintf("[%s:%d]", cell.Label, cell.Size))
		}
		if row.Fold != nil {
			words = append(words, row.Fold.Label)
		}
		if row.Stop != nil {
			words = append(words, fmt.Sprintf("stop@%d", row.Stop.Column))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "\n")
}

func TestRows(t *testing.T) {
	for _, c := range []struct{ parameters, want string }{
		{"i8 inreg %a, i64 inreg %b, i32 inreg %c, i32 %d", `
0 s2@0 s3@4 s4@8 s5@12 [a:1] [7 bytes padding:7] [b:8]
16 s6@0 [c:4] [d:4] stop@4`},
		{"i32 %a, {i8, i32, [3 x i32]} %s", `
0 [a:4] [s.0:1] [3 bytes padding:3] [s.1:4] [s.2:4]
16 [s.2:8]`},
		{"[1000000000 x i32] %big, i32 %n", `
0 [big:16]
16 249999999 rows folded · more of big · ends at 4000000000
4000000000 [n:4]`},
	} {
		got := spell(grid.New(kernel(t, c.parameters, lean+` "amdgpu-no-implicitarg-ptr"`), grid.Options{}))
		if got != c.want[1:] {
			t.Errorf("%s:\n%s\nwant:%s", c.parameters, got, c.want)
		}
	}
}

func TestOpeningAFoldShowsABoundedPart(t *testing.T) {
	l := kernel(t, "[100000 x i32] %big", `"amdgpu-no-implicitarg-ptr"`)
	rows := grid.New(l, grid.Options{Open: []int{16}}).Rows
	if last := rows[len(rows)-1]; len(rows) != grid.OpenedRows+2 || last.Fold == nil || last.Fold.End != 400000 {
		t.Errorf("%d rows, the last %+v", len(rows), last)
	}
}

func TestAlignedMapsShareTheirRows(t *testing.T) {
	a, b := grid.Aligned(kernel(t, "[100 x i32] %t, i32 %n", ""), kernel(t, "i32 %n", ""), grid.Options{}, grid.Options{})
	for i, row := range b.Rows {
		if row.Offset != a.Rows[i].Offset || (row.Fold == nil) != (a.Rows[i].Fold == nil) {
			t.Errorf("row %d: %+v beside %+v", i, a.Rows[i], row)
		}
	}
}

func TestGeneratedKernelsAreTiledAndHideNoArgument(t *testing.T) {
	report, err := engine.Explain([]byte(irgen.Kernels(7, 300, slices.Concat(irgen.Types, irgen.OddTypes))), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range report.Kernels {
		for _, width := range []int{grid.Wide, grid.Narrow} {
			checkMap(t, grid.New(k.Layout, grid.Options{RowBytes: width}))
		}
		next := 0
		for _, group := range grid.NewStrip(k.Layout).Groups {
			for _, box := range group.Boxes {
				for _, register := range box.Registers {
					bytes := 0
					for _, part := range register.Parts {
						bytes += part.Size
					}
					if register.Number != next || bytes != 4 {
						t.Fatalf("%s: %+v where s%d is due", k.Name, register, next)
					}
					next++
				}
			}
		}
		if next != k.UserSGPRCount+len(k.SystemSGPRs) {
			t.Fatalf("%s: the strip has %d registers", k.Name, next)
		}
	}
}

func checkMap(t *testing.T, m *grid.Map) {
	t.Helper()
	l, at, named := m.Layout, 0, map[string]bool{}
	for _, row := range m.Rows {
		if row.Offset != at {
			t.Fatalf("%s: a row at %d follows byte %d", l.Name, row.Offset, at)
		}
		for _, cell := range row.Cells {
			if cell.Offset != at || cell.Column != at%m.RowBytes || cell.Size < 1 || cell.Column+cell.Size > m.RowBytes {
				t.Fatalf("%s: %+v follows byte %d", l.Name, cell, at)
			}
			at += cell.Size
			named[cell.Field.ID] = named[cell.Field.ID] || cell.First
		}
		if row.Fold != nil {
			at = row.Fold.End
		}
	}
	for _, f := range l.Fields {
		if f.End() > at || f.IsArgument() && f.Size > 0 && !named[f.ID] {
			t.Fatalf("%s: %s is not drawn", l.Name, f.ID)
		}
	}
}

func TestUnionsAndBitFieldsShareACell(t *testing.T) {
	l := layOut(t, "struct S { union { int i; float f; } u; unsigned a : 3, b : 4; long z; };\n__global__ void k(S s) {}")
	var got []string
	for _, cell := range grid.New(l, grid.Options{}).Rows[0].Cells {
		got = append(got, cell.Short+" "+cell.Detail)
	}
	if !slices.Contains(got, "u.i | u.f union") || !slices.Contains(got, "a | b bit-fields") {
		t.Errorf("%q", got)
	}
}

func TestSpoken(t *testing.T) {
	l := kernel(t, "i8 inreg %mode, ptr addrspace(1) inreg %in", lean)
	if got, want := present.Spoken(l.Field("arg1")), "in, pointer, bytes 8 to 15, preloaded in s4 and s5, not read"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
