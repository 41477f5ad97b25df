package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

const scalePath = "testdata/scale.ll"

func scaleText(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile(scalePath)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// placements gives a line for each explicit argument in explain's JSON: name, offset, size and SGPRs.
func placements(t *testing.T, printed string) string {
	t.Helper()
	var report struct {
		Kernels []struct {
			Fields []struct {
				Kind, Name   string
				Offset, Size int
				SGPRs        []int
			}
		}
	}
	if err := json.Unmarshal([]byte(printed), &report); err != nil {
		t.Fatal(err)
	}
	var lines strings.Builder
	for _, k := range report.Kernels {
		for _, f := range k.Fields {
			if f.Kind == "explicit" {
				fmt.Fprintln(&lines, f.Name, f.Offset, f.Size, f.SGPRs)
			}
		}
	}
	return lines.String()
}

// What llc 22 gives for gfx942, and for gfx1100, which cannot preload.
const (
	scalePreloaded = "mode 0 1 [2]\nout 8 8 [4 5]\nrows 16 2 [6]\nflags 18 1 [6]\nalpha 20 4 [7]\ntile 24 8 []\nn 32 4 []\n"
	scaleInMemory  = "mode 0 1 []\nout 8 8 []\nrows 16 2 []\nflags 18 1 []\nalpha 20 4 []\ntile 24 8 []\nn 32 4 []\n"
)

func TestExplainTakesFilesPipesAndLinks(t *testing.T) {
	link := strings.TrimSpace(succeed(t, "", "link", "--cpu", "gfx1100", scalePath))
	reduced := strings.TrimSpace(succeed(t, "", "link", "--layout-only", "--base", "https://kernmap.invalid/sub/", scalePath))
	wantContains(t, link, "http://127.0.0.1:8080/k/")
	wantContains(t, reduced, "https://kernmap.invalid/sub/k/")
	for name, test := range map[string]struct {
		args []string
		want string
	}{
		"file":                   {[]string{scalePath}, scalePreloaded},
		"standard input":         {[]string{"-"}, scalePreloaded},
		"flag before":            {[]string{"--cpu", "gfx1100", scalePath}, scaleInMemory},
		"flag after":             {[]string{scalePath, "--cpu=gfx1100"}, scaleInMemory},
		"link keeps its options": {[]string{link}, scaleInMemory},
		"flag overrides a link":  {[]string{link, "--cpu", "gfx942"}, scalePreloaded},
		"layout-only link":       {[]string{reduced}, scalePreloaded},
	} {
		t.Run(name, func(t *testing.T) {
			if got := placements(t, succeed(t, scaleText(t), append([]string{"explain", "--json"}, test.args...)...)); got != test.want {
				t.Errorf("got\n%swant\n%s", got, test.want)
			}
		})
	}
}

func TestExplainDrawsTheMap(t *testing.T) {
	text := succeed(t, "", "explain", scalePath)
	wantContains(t, strings.Join(strings.Fields(text), " "),
		"by default cpu gfx942", "segment 296 bytes", "5 of 7 arguments, in s[2:7]", "Preload stops at byte 24",
		"8 8 out ptr addrspace(1) s[4:5] s[4:5]", "18 1 flags i8 s6[23:16] s6[23:16]", "32 4 n i32 s[0:1]+0x20", "26 2 padding")
	for line := range strings.Lines(text) {
		if utf8.RuneCountInString(line) > fileWidth+1 || strings.HasSuffix(line, " \n") {
			t.Errorf("too wide, or ends in a space: %q", line)
		}
	}
}

func TestShowChoosesSections(t *testing.T) {
	text := succeed(t, "", "explain", "--show", "why", scalePath)
	if !strings.Contains(text, "\nWhy\n") || strings.Contains(text, "\nFields\n") {
		t.Errorf("got\n%s", text)
	}
	wantContains(t, succeed(t, "", "explain", "--show", "all", scalePath), "\nWhy\n", "\nFields\n")
}

func TestErrorShowsItsLine(t *testing.T) {
	got := run(t, "; one\r\ndefine amdgpu_kernel void @k(%missing %a) {\r\n  ret void\r\n}\r\n", "explain", "-")
	if got.code != exitError || got.stdout != "" {
		t.Errorf("got %+v", got)
	}
	wantContains(t, got.stderr, "<stdin>:2:30: error: ",
		"  2 | define amdgpu_kernel void @k(%missing %a) {\n    | "+strings.Repeat(" ", 29)+"^")
}

func TestOneBadKernelHidesNoOther(t *testing.T) {
	const module = "define amdgpu_kernel void @bad(%missing %a) {\n ret void\n}\ndefine amdgpu_kernel void @good(i32 %n) {\n ret void\n}\n"
	got := run(t, module, "explain", "--json", "-")
	if got.code != exitOK || placements(t, got.stdout) != "n 0 4 []\n" {
		t.Errorf("got %+v", got)
	}
	wantContains(t, got.stderr, "warning: bad is left out")
	for _, command := range []string{"explain", "link"} {
		if got := run(t, module, command, "--kernel", "bad", "-"); got.code != exitError || got.stdout != "" {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestNamesCannotSteerTheTerminal(t *testing.T) {
	const name = `"\1B[2J\0D\C2\9B\7F\E2\80\AE"`
	good := "%" + name + " = type { i8, i32 }\ndefine amdgpu_kernel void @" + name + "(i8 inreg %" + name + ", %" + name + " %s) {\n ret void\n}\n"
	for _, got := range []result{
		run(t, good, "explain", "--show", "all", "-"),
		run(t, good, "explain", "--json", "-"),
		run(t, "define amdgpu_kernel void @k(%\"\x1b[2J\u202e\" %a) {}", "explain", "-"),
		run(t, "", "explain", "\x1b[2J\u202e.ll"),
		run(t, "", "explain", "--\x1b[2J\u202e"),
	} {
		text := got.stdout + got.stderr
		wantContains(t, text, "[2J")
		if at := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }); at >= 0 {
			t.Errorf("got %q", text[at:min(at+40, len(text))])
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessPipeIsRefused(t *testing.T) {
	var stderr strings.Builder
	if code := Run(t.Context(), []string{"explain", "-"}, endless{}, io.Discard, &stderr); code != exitError {
		t.Errorf("exit %d", code)
	}
	wantContains(t, stderr.String(), "at most 128 MiB")
}

func BenchmarkExplainManyKernels(b *testing.B) {
	var module strings.Builder
	for i := range 300 {
		fmt.Fprintf(&module, "define amdgpu_kernel void @k%d(ptr addrspace(1) %%p, i32 %%n) {\n  store i32 %%n, ptr addrspace(1) %%p\n  ret void\n}\n", i)
	}
	for b.Loop() {
		if Run(b.Context(), []string{"explain", "--json", "-"}, strings.NewReader(module.String()), io.Discard, io.Discard) != exitOK {
			b.Fatal("explain failed")
		}
	}
}

func BenchmarkExplainCommand(b *testing.B) {
	for name, flags := range map[string][]string{"text": nil, "json": {"--json"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if Run(b.Context(), append([]string{"explain", scalePath}, flags...), nil, io.Discard, io.Discard) != exitOK {
					b.Fatal("explain failed")
				}
			}
		})
	}
}
