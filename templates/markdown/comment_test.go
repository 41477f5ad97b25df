package markdown

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/permalink"
)

// module has kernels k0, k1 and so on. Each argument's name ends in the suffix.
func module(t *testing.T, kernels, arguments int, typ, suffix string) *engine.Document {
	t.Helper()
	var text strings.Builder
	for k := range kernels {
		params := make([]string, arguments)
		for i := range params {
			params[i] = fmt.Sprintf(`%s %%"a%x%s"`, typ, uint32(i+k)*2654435761, suffix)
		}
		fmt.Fprintf(&text, "define amdgpu_kernel void @k%d(%s) {\n  ret void\n}\n", k, strings.Join(params, ", "))
	}
	d, err := engine.Open([]byte(text.String()), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// comments gives a module's comment, and that of its comparison with wider arguments.
func comments(t *testing.T, kernels, arguments int, suffix string, layoutOnly bool) []string {
	t.Helper()
	links := func(offers permalink.Offers) Links {
		if layoutOnly {
			offers.URL = offers.LayoutOnly.URL
		}
		return Links{Base: permalink.DefaultBase, Offers: offers, Chosen: offers.URL}
	}
	d := module(t, kernels, arguments, "i32", suffix)
	alone, err := Document(d, links(permalink.Offer(permalink.DefaultBase, permalink.State{Sides: []permalink.Side{{Text: d.Text}}})))
	if err != nil {
		t.Fatal(err)
	}
	c, err := engine.Compare(t.Context(), d, module(t, kernels, arguments, "i64", suffix))
	if err != nil {
		t.Fatal(err)
	}
	return []string{alone, Comparison(c, links(permalink.OfferComparison(permalink.DefaultBase, c, c.Focus(""), nil)))}
}

func TestLinksOpenEveryKernelThatIsDescribed(t *testing.T) {
	for _, layoutOnly := range []bool{false, true} {
		for _, text := range comments(t, 51, 2, "", layoutOnly) {
			var opened []string
			for _, link := range regexp.MustCompile(`\]\((http\S+)\)`).FindAllStringSubmatch(text, -1) {
				state, err := permalink.Parse(link[1])
				if err != nil {
					t.Fatal(err)
				}
				d, err := state.Sides[0].Open()
				if err != nil {
					t.Fatal(err)
				}
				for _, entry := range d.Entries {
					opened = append(opened, entry.Name)
				}
			}
			described := regexp.MustCompile("(?m)^(?:####|\\*\\*Kernel\\*\\*) `(\\w+)`").FindAllStringSubmatch(text, -1)
			if len(described) != MaxKernels || !strings.Contains(text, "41 more kernels") {
				t.Errorf("%d kernels are described in\n%s", len(described), text)
			}
			for _, name := range described {
				if !slices.Contains(opened, name[1]) {
					t.Errorf("no link opens %s, only %v", name[1], opened)
				}
			}
		}
	}
}

func TestNoCommentPassesTheLimit(t *testing.T) {
	for _, size := range [][2]int{{12, 120}, {1, 120}, {1, 4000}, {120, 1}} {
		for _, suffix := range []string{strings.Repeat("x", 100), strings.Repeat("<@", 100)} {
			for _, text := range comments(t, size[0], size[1], suffix, size[0] == 12) {
				if len(text) > MaxLength || !strings.Contains(text, "Left out") || !strings.HasPrefix(text, "**") {
					t.Errorf("%v: %d bytes, starting %.80q", size, len(text), text)
				}
			}
		}
	}
}
