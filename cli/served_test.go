package cli

import (
	"errors"
	"os"
	"testing"

	"kernmap/engine"
	"kernmap/engine/audit"
)

func TestServeReadsOnlyWhatWasNamed(t *testing.T) {
	auditFolder(t, map[string]string{
		"secret.h":       "__global__ void secret(int n) {}\n",
		"named/own.h":    "struct Own { int n; };\n",
		"named/open.hip": "#include \"../secret.h\"\n#include \"linked.h\"\n#include \"own.h\"\n__global__ void open(Own own) {}\n",
		"alone.ll":       "define amdgpu_kernel void @alone() { ret void }\n",
	})
	for link, target := range map[string]string{"named/linked.h": "../secret.h", "named/up": ".."} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("there are no symbolic links:", err)
		}
	}
	c := &call{ctx: t.Context()}
	paths, err := c.servedPaths([]string{"named", "alone.ll"})
	if err != nil {
		t.Fatal(err)
	}
	library, err := audit.Read(t.Context(), audit.Request{Paths: paths})
	if err != nil {
		t.Fatal(err)
	}
	if k := library.Kernels; len(k) != 2 || k[0].Function != "open" || k[1].Function != "alone" {
		t.Fatalf("read %d kernels, and not %v", len(k), library.Unread)
	}
	if err := errors.Join(os.Remove("alone.ll"), os.Symlink("secret.h", "alone.ll")); err != nil {
		t.Fatal(err)
	}
	if err := library.Open(&library.Kernels[1], func(*engine.Document, int) error { return nil }); !errors.Is(err, errNotNamed) {
		t.Errorf("a file that has become a link: %v", err)
	}
}

func TestServeKeepsLocalFilesOnLoopback(t *testing.T) {
	// The path does not exist, so nothing listens even if the check fails.
	for _, flag := range []string{"--addr=:0", "--addr=0.0.0.0:0", "--addr=example.org:80", "--base-url=https://example.org"} {
		wantContains(t, run(t, "", "serve", flag, "absent").stderr, "only on loopback")
	}
}
