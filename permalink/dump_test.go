package permalink

import (
	"net/url"
	"testing"
)

func TestLayoutOnlyLinkDropsTheDump(t *testing.T) {
	state := State{
		Sides: []Side{{Text: "define amdgpu_kernel void @k(i32 %n) {\n  ret void\n}\n"}},
		View:  url.Values{DumpKey: {"e8 03 00 00"}, "tab": {"decode"}},
	}
	opened, err := Parse(Offer(DefaultBase, state).LayoutOnly.URL)
	if err != nil || opened.View.Has(DumpKey) || opened.View.Get("tab") != "decode" || !state.View.Has(DumpKey) {
		t.Errorf("got %v from %v (%v)", opened.View, state.View, err)
	}
}
