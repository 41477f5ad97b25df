package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// result is what a command line printed, and its exit code.
type result struct {
	stdout, stderr string
	code           int
}

// run goes through the same entry point as main.
func run(t testing.TB, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	code := Run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return result{stdout.String(), stderr.String(), code}
}

// succeed runs a command line that must exit 0, and gives what it printed.
func succeed(t testing.TB, stdin string, args ...string) string {
	t.Helper()
	got := run(t, stdin, args...)
	if got.code != exitOK {
		t.Fatalf("kernmap %q: exit %d\n%s", args, got.code, got.stderr)
	}
	return got.stdout
}

// tempFile saves content for the length of the test, and gives its path.
func tempFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantContains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestMissingFileIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent.ll")
	got := run(t, "", "explain", path)
	if got.code != exitError || got.stdout != "" {
		t.Errorf("got %+v", got)
	}
	wantContains(t, got.stderr, path+": error: ")
}

func TestAdviceOnSourceHasNoRawBackticks(t *testing.T) {
	for _, source := range []string{
		"#include \"tile.h\"\n__global__ void k(Tile t) {}",
		"template <class T> __global__ void k(T t) {}",
	} {
		advice := run(t, "", "explain", tempFile(t, "k.hip", source)).stderr
		if !strings.Contains(advice, " with -") || strings.Contains(advice, "`") {
			t.Errorf("%s: %s", source, advice)
		}
	}
}

func TestAPassingHunkNamesWhatItCannotShow(t *testing.T) {
	const patch = "--- a/k.hip\n+++ b/k.hip\n@@ -40,3 +40,3 @@ void run(int n) {\n   foo(n);\n-  bar(n);\n+  bar(n + 1);\n }\n"
	wantContains(t, succeed(t, patch, "diff", "--json", "-"), `"no_known_change"`, "templates", "#ifdef", "decltype", "start of a struct")
}
