package present_test

import (
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/present"
)

func TestCaveatsSayACauseOnce(t *testing.T) {
	d, err := engine.Open([]byte("__global__ void k(int n\n#ifdef WIDE\n, long more\n#endif\n) {}\n"), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	k, err := d.Kernel(0)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(present.Caveats(k.Layout), "\n"); strings.Count(got, "WIDE") != 1 {
		t.Errorf("got %s", got)
	}
}
