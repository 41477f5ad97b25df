// Package statedtest holds the checks that the tests of both compiled readers share.
package statedtest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"kernmap/engine/layout"
	"kernmap/engine/read/assembly"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/stated"
)

// Describe spells a layout's fields and registers on two lines that a reader can check by hand.
func Describe(l *layout.Layout) (fields, registers string) {
	var parts []string
	for _, f := range l.Fields {
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s@%d+%d=%s", f.Label, f.Offset, f.Size, f.Location), "="))
	}
	fields, parts = strings.Join(parts, " "), nil
	for _, list := range [][]layout.Register{l.UserSGPRs, l.SystemSGPRs, l.TTMPs, l.VGPRs} {
		for _, register := range list {
			parts = append(parts, register.Name+"="+register.String())
		}
	}
	return fields, strings.Join(parts, " ")
}

// Same fails unless two layouts differ in nothing but places in the text.
func Same(t testing.TB, got, want *layout.Layout) {
	t.Helper()
	if a, b := withoutPlaces(t, got), withoutPlaces(t, want); a != b {
		at := 0
		for at < min(len(a), len(b)) && a[at] == b[at] {
			at++
		}
		from := max(0, at-120)
		t.Fatalf("%s differs:\n got …%.300s\nwant …%.300s", want.Name, a[from:], b[from:])
	}
}

var place = regexp.MustCompile(`,"source":\{[^}]*\}|,"line":\d+(,"column":\d+)?(,"length":\d+)?|,"address":\d+`)

func withoutPlaces(t testing.TB, l *layout.Layout) string {
	data, err := json.Marshal(l)
	if err != nil {
		t.Fatal(err)
	}
	return place.ReplaceAllString(string(data), "")
}

// Check fails unless the fields tile the segment, and the kernel's written facts read back to the same layout.
func Check(t testing.TB, k *stated.Kernel) *layout.Layout {
	t.Helper()
	l := k.Layout("")
	end := 0
	for _, f := range l.Fields {
		if f.Offset != end {
			t.Fatalf("%s: %s starts at %d, after a field that ends at %d", l.Name, f.Label, f.Offset, end)
		}
		end = f.End()
	}
	if end < l.Segment.Size {
		t.Fatalf("%s: the fields end at %d, in a segment of %d", l.Name, end, l.Segment.Size)
	}
	text := assembly.Write(k, "")
	file, err := assembly.Read(paste.Clean(text), "")
	if err != nil || len(file.Kernels) != 1 {
		t.Fatalf("the written facts are not one kernel: %v\n%s", err, text)
	}
	Same(t, file.Kernels[0].Layout(""), l)
	return l
}
