package cli

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"kernmap/engine"
)

const fatBinary = "../engine/read/codeobject/testdata/three.hipfb"

func TestListNamesKernelsAndGPUs(t *testing.T) {
	got := succeed(t, "", "list", "--kernel", "sc*", fatBinary)
	if want := "gfx1100        _Z5scalecPfsd\ngfx90a:xnack+  _Z5scalecPfsd\ngfx90a:xnack-  _Z5scalecPfsd\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
	got = succeed(t, "", "list", "-C", "--cpu", "gfx1100", fatBinary)
	if want := "gfx1100  scale(char, float*, short, double)\ngfx1100  count\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestListAsJSON(t *testing.T) {
	var listing engine.Listing
	if err := json.Unmarshal([]byte(succeed(t, "", "list", "--json", fatBinary)), &listing); err != nil {
		t.Fatal(err)
	}
	want := engine.Listed{Name: "_Z5scalecPfsd", Demangled: "scale(char, float*, short, double)", CPU: "gfx1100"}
	if listing.Kind != engine.Object || len(listing.GPUs) != 3 || len(listing.Kernels) != 6 || listing.Kernels[0] != want {
		t.Errorf("got %+v", listing)
	}
}

func TestListKeepsNamesPlain(t *testing.T) {
	got := succeed(t, "define amdgpu_kernel void @\"a\\1B[2J\"() { ret void }\ndefine void @f() { ret void }\n", "list", "-")
	if want := "a\\x1b[2J\nf  (not a kernel)\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestProgressShowsOnlyForASlowRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		content, stop := withProgress(io.NewSectionReader(strings.NewReader("0123456789"), 0, 10), &screen, "a.so")
		readAfter := func(pause time.Duration, offset int64) {
			time.Sleep(pause)
			if _, err := content.ReadAt(make([]byte, 1), offset); err != nil {
				t.Fatal(err)
			}
		}
		readAfter(0, 1)
		readAfter(time.Second, 5)
		stop()
		readAfter(time.Second, 9)
		if want := "\rreading a.so: 50%\r                 \r"; screen.String() != want {
			t.Errorf("got %q", screen.String())
		}
	})
}
