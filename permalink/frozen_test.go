package permalink

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"reflect"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
)

// Nothing in this file may ever change: such links are in people's reviews.
// Add to it when a format or an option is added.
const (
	frozenKernel     = "/k/1KklMsgU3pbhgicEgkbz0AYt9Ay4LQ1gkYYua4uTEnFSNTAsF1dz8lFQcroVMCCC5EzAA3d158406"
	frozenComparison = "/c/14kJPC0jJAxyvhpaYaYHL0ogLNPp-eNvh-am8sBjBFg_FyYk5qRqZFgqqufkpqTicBhn9R3IU1pRraUpmwoU4z9ZP1djFRDtE1dgFnKrUoH04UBVha2popAaqC2xNVI2cIUzd0rzMElvwKEixGjjD2pqBZA3RM0JxsqqRI0ZeQFgPyxVGMJZuUWp6Jqj-LbY1VINNKtmCHaVq5KxtogYeuym2BYWYqrGLIZeFIfWDGDAAa9cdad74"
	frozenDictionary = "da070e0b3674f266a38a9a09b8570c4cb4cf4ded31754d44a0cfc49377b57d51"
	frozenText       = "define amdgpu_kernel void @scale(i8 %mode, ptr addrspace(1) %out) {\n  ret void\n}\n"
)

func firstLayout(t *testing.T, side Side) *layout.Layout {
	t.Helper()
	d, err := side.Open()
	if err != nil {
		t.Fatal(err)
	}
	l, err := d.Layout(0)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestFrozenLinks(t *testing.T) {
	defaults := engine.Defaults{CPU: "gfx942", LLVM: 22, OS: "amdhsa"}
	for link, want := range map[string]State{
		frozenKernel: {
			Sides: []Side{{frozenText, engine.Options{CPU: "gfx90a", Preload: new(0), Defaults: defaults}}},
			View:  url.Values{"tab": {"table"}},
		},
		frozenComparison: {View: url.Values{}, Sides: []Side{
			{"; größe\r\n" + frozenText, engine.Options{Defaults: engine.Defaults{CPU: "gfx900", LLVM: 19, OS: "amdhsa"}}},
			{frozenText, engine.Options{
				Kind: engine.IR, Kernel: "sc*", CPU: "gfx950", LLVM: 21, CodeObject: 5, OS: "amdhsa", Preload: new(2),
				Infer: true, PreloadRegisters: true, Define: "N=4 T=float", Template: "float, 4",
				Grid: "4,2", Group: "64,1", GridUnit: "blocks", DynamicLDS: "512", Values: "mode=1", Defaults: defaults,
			}},
		}},
	} {
		if got, err := Parse(link); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v", link, got, err)
		}
	}
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(dictionary))); got != frozenDictionary {
		t.Error("the dictionary changed, which breaks every link")
	}
}

func TestFrozenLinkKeepsItsDefaults(t *testing.T) {
	state, err := Parse(frozenComparison)
	if err != nil {
		t.Fatal(err)
	}
	if l := firstLayout(t, state.Sides[0]); l.Target.CPU != "gfx900" || l.Target.LLVM != 19 {
		t.Errorf("got %+v", l.Target)
	}
}
