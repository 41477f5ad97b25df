package cli

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kernmap/internal/toolchain"
)

func signature(parameters string) string {
	return "define amdgpu_kernel void @k(" + parameters + ") {\n  ret void\n}\n"
}

func verdictOf(t *testing.T, got result) string {
	t.Helper()
	var reply struct{ Verdict string }
	if err := json.Unmarshal([]byte(got.stdout), &reply); err != nil {
		t.Fatalf("%v in %+v", err, got)
	}
	return reply.Verdict
}

func TestDiffExitCodes(t *testing.T) {
	base := tempFile(t, "base.ll", signature("ptr %p, i32 %n"))
	file := func(parameters string) string { return tempFile(t, "other.ll", signature(parameters)) }
	link := func(args ...string) string { return strings.TrimSpace(succeed(t, "", args...)) }
	patch := tempFile(t, "k.patch", "@@ -1,3 +1,3 @@\n-define amdgpu_kernel void @k(i32 %n) {\n+define amdgpu_kernel void @k(i64 %n) {\n   ret void\n }\n")
	for _, test := range []struct {
		args    []string
		code    int
		verdict string
	}{
		{[]string{base, base}, exitOK, "same"},
		{[]string{base, file("ptr %0, i32 %1")}, exitOK, "no_known_change"},
		{[]string{"--fail-on", "doubt", base, file("ptr %0, i32 %1")}, exitDiffers, "no_known_change"},
		{[]string{base, file("i32 %n, ptr %p")}, exitDiffers, "host"},
		{[]string{base, file("ptr inreg %p, i32 %n")}, exitDiffers, "registers"},
		{[]string{"--fail-on", "host", base, file("ptr inreg %p, i32 %n")}, exitOK, "registers"},
		{[]string{"--new-code-object", "4", base}, exitDiffers, "hidden"},
		{[]string{"--preload", "2", base, base}, exitOK, "same"},
		{[]string{"--preload", "2", "--old-preload", "0", base, base}, exitDiffers, "registers"},
		{[]string{"/dev/null", base}, exitDiffers, "added"},
		{[]string{base, "/dev/null"}, exitDiffers, "host"},
		{[]string{patch}, exitDiffers, "host"},
		{[]string{link("link", "--preload", "2", base), base}, exitDiffers, "registers"},
		{[]string{link("diff", "--link", "--fail-on", "host", "--new-preload", "2", base)}, exitDiffers, "registers"},
		{[]string{link("diff", "--link", "--fail-on", "host", "/dev/null", base)}, exitDiffers, "added"},
		{[]string{tempFile(t, "args.h", "struct k_args { void* p; int n; };"), base}, exitOK, "same"},
		{[]string{tempFile(t, "args.h", "struct k_args { void* p; };"), base}, exitDiffers, "host"},
	} {
		got := run(t, "", append([]string{"diff", "--json"}, test.args...)...)
		if got.code != test.code || verdictOf(t, got) != test.verdict {
			t.Errorf("diff %.60q: exit %d with %s, want %d with %s", test.args, got.code, verdictOf(t, got), test.code, test.verdict)
		}
	}
}

func TestDiffErrorsNameTheirInput(t *testing.T) {
	good, bad, empty := tempFile(t, "good.ll", signature("i32 %n")), tempFile(t, "bad.ll", signature("%missing %n")), tempFile(t, "empty.ll", "")
	for _, test := range []struct {
		args []string
		want string
	}{
		{[]string{good, bad}, bad + ":1:"},
		{[]string{empty, good}, empty + ": error"},
		{[]string{good}, "no unified diff"},
		{[]string{"--json", "--svg", good, good}, "cannot be combined"},
		{[]string{"--kernel", "absent", good, good}, "no kernel is named"},
		{[]string{"--fail-on", "x", good, good}, "host, change or doubt"},
	} {
		got := run(t, "", append([]string{"diff"}, test.args...)...)
		if got.code != exitError || got.stdout != "" {
			t.Errorf("diff %q: %+v", test.args, got)
		}
		wantContains(t, got.stderr, test.want)
	}
}

func TestDiffLeadsWithTheVerdict(t *testing.T) {
	got := run(t, signature("i32 %n, ptr %p"), "diff", tempFile(t, "a.ll", signature("ptr %p, i32 %n")), "-")
	if first, _, _ := strings.Cut(got.stdout, "\n"); first != "Host code must change: 2 arguments moved" {
		t.Errorf("the first line is %q", first)
	}
	wantContains(t, got.stdout, "8 → 0", "0 → 8")
}

func TestHostileNamesStayTextInEveryExport(t *testing.T) {
	const name = `"<script>a|b\22'\60\5C\1B[31m\E2\80\AE]]>\0A# x"`
	before := tempFile(t, "a.ll", "define amdgpu_kernel void @"+name+"(i32 %"+name+") { ret void }")
	after := tempFile(t, "b.ll", "define amdgpu_kernel void @"+name+"(i8 %x, i32 %"+name+") { ret void }")
	for _, args := range [][]string{{"diff", before, after}, {"explain", after}} {
		for _, format := range []string{"--svg", "--markdown", "--infer=false"} {
			out := run(t, "", append(args, format)...).stdout
			if strings.ContainsAny(out, "\x1b\u202e") || strings.Contains(out, "\n# x") || !strings.Contains(out, "script") {
				t.Errorf("%s %s lets a control character through, or drops the name:\n%s", args[0], format, out)
			}
			if format != "--infer=false" && strings.Contains(out, "<script") {
				t.Errorf("%s %s lets a tag through", args[0], format)
			}
		}
		if text := svgText(t, run(t, "", append(args, "--svg")...).stdout); !strings.Contains(text, "<script>a|b\"'`\\\\x1b[31m") {
			t.Errorf("%s --svg does not show the name: %s", args[0], text)
		}
	}
}

// svgText gives the character data of a picture, which must be well-formed and refer to nothing outside itself.
func svgText(t *testing.T, picture string) string {
	t.Helper()
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(picture)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if !slices.Contains(strings.Fields("svg title desc defs pattern g rect circle path text"), token.Name.Local) {
				t.Errorf("the picture has a %s element", token.Name.Local)
			}
		}
	}
}

func TestMarkdownLinkOpensTheSameComparison(t *testing.T) {
	before, after := tempFile(t, "a.ll", signature("i32 %n")), tempFile(t, "b.ll", "; proprietary\n"+signature("i64 %n"))
	for _, flags := range [][]string{nil, {"--layout-only"}} {
		comment := run(t, "", append([]string{"diff", "--markdown", "--base", "https://example.org/km", before, after}, flags...)...).stdout
		wantContains(t, comment, "**Host code must change:** n resized.", "| 1 | Resized | `n` |")
		_, link, _ := strings.Cut(comment, "[Open in kernmap]")
		if got, want := run(t, "", "diff", link).stdout, run(t, "", "diff", before, after).stdout; got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", link, got, want)
		}
	}
	if comment := succeed(t, "", "explain", "--markdown", "--base", "", after); strings.Contains(comment, "http") {
		t.Errorf("an empty base leaves a link:\n%s", comment)
	}
}

func TestLinkToTwoObjectsHoldsEveryKernel(t *testing.T) {
	object := func(parameters string) string {
		ir := signature(parameters) + "define amdgpu_kernel void @other(ptr inreg %p) { ret void }\n"
		return tempFile(t, "k.o", string(toolchain.Run(t, []byte(ir), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "-o", "-")))
	}
	before, after := object("i32 %n"), object("i64 %n")
	want := run(t, "", "diff", before, after).stdout
	wantContains(t, want, "1 kernel with other arguments, 1 unchanged")
	if got := run(t, "", "diff", run(t, "", "diff", "--link", before, after).stdout).stdout; got != want {
		t.Errorf("the link gives\n%s\nwant\n%s", got, want)
	}
}

// The recipes are those of docs/compare.md.
func TestGitRecipes(t *testing.T) {
	toolchain.Need(t, "git")
	bin, repository := t.TempDir(), t.TempDir()
	toolchain.Run(t, nil, "go", "build", "-o", filepath.Join(bin, "kernmap"), "..")
	shell := func(script string) (string, error) {
		command := exec.CommandContext(t.Context(), toolchain.Need(t, "sh"), "-ec", script)
		command.Dir = repository
		command.Env = []string{"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + bin}
		output, err := command.CombinedOutput()
		return string(output), err
	}
	commit := func(files map[string]string) {
		for name, content := range files {
			if err := os.WriteFile(filepath.Join(repository, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if output, err := shell("git init -q; git add -A; git -c user.name=t -c user.email=t@example.org commit -qm change"); err != nil {
			t.Fatal(err, output)
		}
	}
	commit(map[string]string{"changed.ll": signature("i32 %n"), "deleted.ll": signature("ptr %a, ptr %b, ptr %c, ptr %d, ptr %e, ptr %f")})
	if err := os.Remove(filepath.Join(repository, "deleted.ll")); err != nil {
		t.Fatal(err)
	}
	commit(map[string]string{"changed.ll": signature("i64 %n"), "added.ll": "; something else altogether\n" + signature("")})

	output, err := shell(`git config difftool.kernmap.cmd 'echo "$MERGED"; kernmap diff "$LOCAL" "$REMOTE"'
		git difftool -y -t kernmap HEAD~ -- '*.ll'`)
	if err != nil {
		t.Error(err)
	}
	wantContains(t, output, "added.ll\nKernel added", "changed.ll\nHost code must change: n resized", "deleted.ll\nHost code must change: kernel removed")

	const gate = `git difftool -y --trust-exit-code -x 'kernmap diff --fail-on host' HEAD~ HEAD -- `
	if output, err := shell(gate + "added.ll"); err != nil {
		t.Errorf("an added file fails the gate: %v\n%s", err, output)
	}
	for _, name := range []string{"changed.ll", "deleted.ll"} {
		if output, err := shell(gate + name); err == nil || !strings.Contains(output, "Host code must change") {
			t.Errorf("%s passes the gate:\n%s", name, output)
		}
	}
}
