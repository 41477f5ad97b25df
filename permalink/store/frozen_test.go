package store

import (
	"os"
	"testing"
)

// Nothing in this file, nor the store in testdata, may ever change: such stores are on people's servers.
const (
	frozenKernel     = "/k/1KklMsgU3pbhgicEgkbz0AYt9Ay4LQ1gkYYua4uTEnFSNTAsF1dz8lFQcroVMCCC5EzAA3d158406"
	frozenComparison = "/c/14kJPC0jJAxyvhpaYaYHL0ogLNPp-eNvh-am8sBjBFg_FyYk5qRqZFgqqufkpqTicBhn9R3IU1pRraUpmwoU4z9ZP1djFRDtE1dgFnKrUoH04UBVha2popAaqC2xNVI2cIUzd0rzMElvwKEixGjjD2pqBZA3RM0JxsqqRI0ZeQFgPyxVGMJZuUWp6Jqj-LbY1VINNKtmCHaVq5KxtogYeuym2BYWYqrGLIZeFIfWDGDAAa9cdad74"
)

func TestFrozenStore(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	s := New(dir, 0)
	mustPut(t, s, frozenKernel)
	wantStored(t, s, "grz33kq6nzkzcf25guijzvcxsc", frozenKernel)
	wantStored(t, s, "ajwq34unner7naycmmg2xk5dqs", frozenComparison)
	wantCode(t, s.Delete("grz33kq6nzkzcf25guijzvcxsc", "4fsteia7aqb6z4qbe3rrnjoeke"), "no error")
}
