package terminal

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/templates/plain"
)

func explained(t *testing.T, parameters string) *engine.Report {
	t.Helper()
	report, err := engine.Explain([]byte("define amdgpu_kernel void @k("+parameters+") {\n ret void\n}\n"), engine.Options{Infer: true})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// llc 22 puts a at 0 in s2, p at 8 in s[4:5], and n at 16 in memory.
func TestMapAndStripOfASmallKernel(t *testing.T) {
	report := explained(t, "i16 inreg %a, ptr inreg %p, i32 %n")
	got := printed(false, 80, func(p *Printer) { drawReport(p, report, []string{"registers", "map"}) })
	const want = `
Registers at entry
   ABI                     2 explicit arguments    system SGPRs
  ┌─────────────────────┐ ┌────┬────────┬───────┐ ┌────────────────┐
  │ s0 s1               │ │ s2 │ s3     │ s4 s5 │ │ s6             │
  │ kernarg_segment_ptr │ │ a  │ wasted │ p     │ │ workgroup_id_x │
  └─────────────────────┘ └────┴────────┴───────┘ └────────────────┘
  v0[9:0]  workitem_id_x

Kernarg segment
       +0              +4              +8              +12
       ┌s2─────┬────────s3─────────────┬s4──────────────s5─────────────┐
     0 │ a     │ 6 bytes padding ░░░░░░│ p                             │
       │ i16   │░░░░░░░░░░░░░░░░░░░░░░░│ ptr                           │
       ├━━━━━━━┴━━━━━━━┬━━━━━━━━━━━━━━━┴━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━┘
    16 │ n             │
       │ i32           │
       └───────────────┘
`
	if !strings.Contains(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestPicturesKeepTheirShapeAtEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	types := []string{"i1", "i8", "i16", "i64", "<3 x half>", "{i8, i32, [3 x i16]}", "[2048 x i32]", "{}", "ptr addrspace(3)"}
	names := []string{"n", "a_name_far_too_long_for_any_cell_of_the_map", "幅幅幅幅幅", `\1B[2J`}
	escapes := regexp.MustCompile("\x1b\\[[0-9;]+m")
	for range 200 {
		var parameters []string
		for i := range random.IntN(12) {
			parameters = append(parameters, fmt.Sprintf(`%s inreg %%"%s%d"`, types[random.IntN(len(types))], names[random.IntN(len(names))], i))
		}
		report, width := explained(t, strings.Join(parameters, ", ")), 44+random.IntN(100)
		draw := func(p *Printer) { drawReport(p, report, nil) }
		plain := printed(false, width, draw)
		if coloured := printed(true, width, draw); coloured == plain || escapes.ReplaceAllString(coloured, "") != plain {
			t.Fatalf("colour changes more than colour:\n%s", coloured)
		}
		if fault := frameFault(plain, width); fault != "" {
			t.Fatalf("at width %d, %s:\n%s", width, fault, plain)
		}
	}
}

// frameFault checks that each vertical line joins something above it, and that no frame is too wide.
func frameFault(text string, width int) string {
	var above map[int]rune
	for line := range strings.Lines(text) {
		here, column := map[int]rune{}, 0
		for _, r := range line {
			if strings.ContainsRune("│├┤┼┴└┘", r) && (column >= width || !strings.ContainsRune("│├┤┼┬┌┐", above[column])) {
				return "a border is out of place in " + line
			}
			here[column] = r
			column += plain.Columns(string(r))
		}
		above = here
	}
	return ""
}

func TestVastArgumentFolds(t *testing.T) {
	report := explained(t, "[100000000 x i32] %table, i32 %n")
	text := printed(false, 100, func(p *Printer) { drawReport(p, report, nil) })
	if lines := strings.Count(text, "\n"); lines > 60 || !strings.Contains(text, "400000000 │ n") {
		t.Errorf("%d lines:\n%s", lines, text)
	}
}

func TestMissingMetadataIsNotShownAsNone(t *testing.T) {
	const descriptor = ".amdhsa_kernel k\n.amdhsa_kernarg_size 40\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n"
	report, err := engine.Explain([]byte(descriptor), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(printed(false, 100, func(p *Printer) { drawReport(p, report, nil) })), " ")
	for _, want := range []string{"explicit undetermined hidden undetermined", "Kernarg segment (arguments undetermined"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from %s", want, text)
		}
	}
}

func TestADoubtAndItsWarningAreSaidOnce(t *testing.T) {
	report, err := engine.Explain([]byte("#include \"arch.h\"\n#ifdef __gfx9__\ntypedef long word;\n#else\ntypedef int word;\n#endif\n__global__ void k(word w) {}\n"), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(printed(false, 100, func(p *Printer) { drawReport(p, report, nil) })), " ")
	for _, want := range []string{"arguments estimated: line 2", "signature depends on __gfx9__", "If your build defines it"} {
		if strings.Count(text, want) != 1 {
			t.Errorf("%q is not said once in %s", want, text)
		}
	}
}

func drawReport(p *Printer, report *engine.Report, named []string) {
	drawing := p.StartReport(report.Notes, named)
	for _, k := range report.Kernels {
		drawing.Kernel(k)
	}
	drawing.Finish(report.Functions)
}
