package present_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/reorder"
	"kernmap/present"
)

// slots opens testdata/slots.s, after replacing some of its text: old, new, old, new.
func slots(t *testing.T, edits ...string) *engine.Kernel {
	t.Helper()
	text, err := os.ReadFile("testdata/slots.s")
	if err != nil {
		t.Fatal(err)
	}
	d, err := engine.Open([]byte(strings.NewReplacer(edits...).Replace(string(text))), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	k, err := d.Kernel(0)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// narrowLoad mends the kernel's one fault.
var narrowLoad = []string{"s_load_dwordx2 s[12:13]", "s_load_dword s12"}

func TestListingFollowsARegisterUntilItIsOverwritten(t *testing.T) {
	var got []string
	for _, at := range present.Listing(slots(t).Layout) {
		got = append(got, fmt.Sprintf("%d %s%s", at.Line, at.Note, strings.Repeat("!", len(at.Faults))))
	}
	// Line 17 overwrites acc's registers, so line 18 is no use of it.
	want := []string{
		"7 copy of kernarg ptr", "8 src", "9 acc", "10 count, pad!",
		"12 first use of count, pad", "13 first use of src", "14 first use of acc", "16 uses acc",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEntriesOfPaddingCountAsPadding(t *testing.T) {
	k := slots(t, narrowLoad...)
	if got, want := fmt.Sprint(present.Headline(k.Layout)), "[64 bytes 40 bytes padding 2 of 16 user SGPRs 3 of 4 arguments read, by 3 loads]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := present.Position(k.Layout, k.Field("arg6")); got != "explicit argument 4 of 4" {
		t.Errorf("count is %s", got)
	}
	if got := present.Waste(k.Layout); !slices.Equal(got, []string{"The code never reads beta."}) {
		t.Errorf("waste: %q", got)
	}
	order, err := reorder.Kernel{Layout: k.Layout}.Best(reorder.Constraints{})
	if err != nil {
		t.Fatal(err)
	}
	if len(order.Arguments) != 4 || order.Verdict() != "Leaving out the entries of padding saves 40 explicit bytes." {
		t.Errorf("%d arguments. %s", len(order.Arguments), order.Verdict())
	}
}

func TestNothingIsCalledUnreadOnceThePointerEscapes(t *testing.T) {
	k := slots(t, "s_waitcnt vmcnt(0)", "s_load_dword s3, s[0:1], s2")
	if got := present.Escape(k.Layout); !strings.Contains(got, "escapes on line 15") {
		t.Errorf("escape: %q", got)
	}
	said := fmt.Sprint(present.Summary(k.Layout))
	for i := range k.Fields {
		said += present.Tag(&k.Fields[i]) + present.Spoken(&k.Fields[i])
	}
	if strings.Contains(said, "never") || strings.Contains(said, "not read") || !strings.Contains(said, "perhaps more") {
		t.Error(said)
	}
}

func TestWideLoadAcrossPaddingIsNoFault(t *testing.T) {
	k := slots(t, append(narrowLoad, "s_load_dwordx2 s[4:5]", "s_load_dwordx4 s[4:7]")...)
	if faults, load := present.Faults(k.Layout), present.Listing(k.Layout)[1]; faults != nil || load.Note != "src" {
		t.Errorf("%d faults, and the load is noted as %q", len(faults), load.Note)
	}
}

func TestUseOfASharedRegisterIsNotPinnedOnOneField(t *testing.T) {
	k := slots(t, append(narrowLoad, "count, .offset: 48, .size: 4,",
		"lo, .offset: 48, .size: 2, .value_kind: by_value }\n      - { .name: hi, .offset: 50, .size: 2,")...)
	if got := present.Listing(k.Layout)[4].Note; got != "first use of lo or hi" {
		t.Error(got)
	}
}
