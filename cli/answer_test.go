package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// For untidy, llc 22 gives offsets 0, 8 and 16, the hidden block at 24, and the kernarg pointer in s[4:5].
const untidy = `define amdgpu_kernel void @untidy(i8 %"\1B[31mmode", ptr addrspace(1) %out, i32 %n) {
  ret void
}
define void @helper() {
  ret void
}
`

func TestReorderCommand(t *testing.T) {
	var reply struct {
		Kernels []struct {
			Name  string
			Order []int
		}
	}
	if err := json.Unmarshal([]byte(succeed(t, untidy, "reorder", "--json", "-")), &reply); err != nil {
		t.Fatal(err)
	}
	if len(reply.Kernels) != 1 || reply.Kernels[0].Name != "untidy" || !slices.Equal(reply.Kernels[0].Order, []int{1, 2, 0}) {
		t.Errorf("got %+v", reply)
	}
	wantContains(t, succeed(t, untidy, "reorder", "--pin", "0", "--must-preload", "out", "-"), "saves 4 explicit bytes", "pinned", "i32 inreg %n, ptr addrspace(1) inreg %out)")

	rewritten := succeed(t, untidy, "reorder", "--rewrite", "-")
	wantContains(t, succeed(t, rewritten, "reorder", "-"), "No order is better")
	if got := run(t, rewritten, "diff", tempFile(t, "old.ll", untidy), "-"); got.code != 1 {
		t.Errorf("diff: %+v", got)
	}
}

func TestHostCommand(t *testing.T) {
	wantContains(t, succeed(t, untidy, "host", "-"), "struct untidy_args {", "offsetof(struct untidy_args, n) == 16")
	wantContains(t, succeed(t, untidy, "host", "--lang", "rust", "--hidden", "-"), "pub hidden_grid_dims: u16", "size_of::<untidy_args>() == 280")
}

func TestLookupCommand(t *testing.T) {
	wantContains(t, succeed(t, untidy, "lookup", "-", "+64"), "Offset 88", "grid_dims")
	wantContains(t, succeed(t, untidy, "lookup", "-", "s_load_dwordx2", "s[0:1],", "s[4:5],", "0x8"), "out (s[0:1])")
	wantContains(t, succeed(t, untidy, "lookup", "--json", "-", "0x24"), `"group_size_x"`)
}

func TestDecodeCommand(t *testing.T) {
	kernel := tempFile(t, "k.ll", untidy)
	wantContains(t, succeed(t, "00000000: 0300 0000 0000 0000 0010 0000 127f 0000  ................\n", "decode", kernel, "-"), "too short", "0x7f1200001000", "missing")
	got := run(t, "00 01\n0x", "decode", kernel, "-")
	wantContains(t, got.stderr, "<stdin>:2")
}

func TestLaunchValuesInJSON(t *testing.T) {
	var reply struct {
		Kernels []struct {
			Fields []struct {
				Name  string
				Value *int
			}
		}
	}
	if err := json.Unmarshal([]byte(succeed(t, untidy, "explain", "--json", "--grid", "1000,6", "--group", "256,2", "-")), &reply); err != nil {
		t.Fatal(err)
	}
	var values []int
	for _, field := range reply.Kernels[0].Fields {
		if field.Value != nil {
			values = append(values, *field.Value)
		}
	}
	if want := []int{3, 3, 1, 256, 2, 1, 232, 0, 0, 0, 0, 0, 2}; !slices.Equal(values, want) {
		t.Errorf("got %v, want %v", values, want)
	}
	link := strings.TrimSpace(succeed(t, untidy, "link", "--grid", "1000", "--group", "256", "--values", "n=1000", "-"))
	wantContains(t, succeed(t, "", "explain", link), "a partial last one of 232", "e8 03 00 00")
}

func TestAnswersRefuseBadRequests(t *testing.T) {
	for want, args := range map[string][]string{
		"impossible":          {"explain", "--grid", "64", "--group", "2048", "-"},
		"c, rust or python":   {"host", "--lang", "go", "-"},
		`no argument named`:   {"reorder", "--pin", "nope", "-"},
		"past the end":        {"lookup", "-", "0x400"},
		"only a kernel has a": {"reorder", "--kernel", "helper", "-"},
	} {
		if got := run(t, untidy, args...); got.code != exitError || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%v: got %+v", args, got)
		}
	}
}

func TestAnswersKeepEscapesOffTheTerminal(t *testing.T) {
	text := strings.Replace(untidy, `\1B`, "\x1b", 1)
	for _, args := range [][]string{
		{"reorder", "-"}, {"host", "-"}, {"lookup", "-", "0"}, {"decode", "-", tempFile(t, "dump", "01")}, {"explain", "--values", "1", "-"},
	} {
		if out := succeed(t, text, args...); strings.Contains(out, "\x1b") || !strings.Contains(out, "mode") {
			t.Errorf("%v printed %q", args, out)
		}
	}
}
