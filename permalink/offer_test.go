package permalink

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"kernmap/engine"
)

// longKernel has a body of about n bytes, as varied as a compiler's output.
func longKernel(n int) string {
	var text strings.Builder
	text.WriteString("define amdgpu_kernel void @scale(i32 inreg %n, ptr addrspace(1) inreg %out) {\n  %v0 = add i32 %n, 271828\n")
	random := rand.New(rand.NewPCG(1, 2))
	for i := 1; text.Len() < n; i++ {
		fmt.Fprintf(&text, "  %%v%d = xor i32 %%v%d, %d\n", i, random.IntN(i), random.Int32())
	}
	return text.String() + "  ret void\n}\n"
}

func stateOf(texts ...string) State {
	var state State
	for _, text := range texts {
		state.Sides = append(state.Sides, Side{Text: text})
	}
	return state
}

func TestOfferByLength(t *testing.T) {
	module := longKernel(400_000) + strings.ReplaceAll(kernelText, "scale", "second")
	for name, c := range map[string]struct {
		state            State
		best             Form
		hasFull, hasNote bool
	}{
		"small":                   {stateOf(kernelText), Full, true, false},
		"long":                    {stateOf(longKernel(10_000)), LayoutOnly, true, true},
		"too long":                {stateOf(module), LayoutOnly, false, true},
		"long comparison":         {stateOf(longKernel(60_000), kernelText), LayoutOnly, true, true},
		"long, with an error":     {stateOf(strings.Replace(longKernel(10_000), "i32", "%unknown", 1)), Full, true, true},
		"too long, of modules":    {stateOf(module, module), LayoutOnly, false, true},
		"added file":              {stateOf(engine.Absent, module), LayoutOnly, false, true},
		"too long, with an error": {stateOf(strings.Replace(module, "i32", "%unknown", 1)), Short, false, true},
	} {
		offers := Offer(DefaultBase, c.state)
		if offers.Best != c.best || (offers.Full.URL != "") != c.hasFull || (offers.Full.Note != "") != c.hasNote {
			t.Errorf("%s: best %s, full link of %d, note %q", name, offers.Best, len(offers.Full.URL), offers.Full.Note)
		}
		if c.best == Short {
			if offers.URL != "" || offers.LayoutOnly.Note == "" {
				t.Errorf("%s: %+v", name, offers)
			}
			continue
		}
		state, err := Parse(offers.URL)
		if err != nil || len(state.Sides) != len(c.state.Sides) {
			t.Fatalf("%s: %v", name, err)
		}
		if c.best == LayoutOnly && (len(offers.URL) > ComfortableLength || strings.Contains(fmt.Sprint(state), "271828")) {
			t.Errorf("%s: the layout-only link is long, or holds code:\n%s", name, state.Sides[0].Text)
		}
	}
}

func TestLayoutOnlyKeepsTheLinksDefaults(t *testing.T) {
	old := State{Sides: []Side{{Text: kernelText, Options: engine.Options{Defaults: engine.Defaults{CPU: "gfx900", LLVM: 19}}}}}
	state, err := Parse(Offer(DefaultBase, old).LayoutOnly.URL)
	if err != nil {
		t.Fatal(err)
	}
	if l := firstLayout(t, state.Sides[0]); l.Target.CPU != "gfx900" || l.Target.LLVM != 19 {
		t.Errorf("got %+v", l.Target)
	}
}

func BenchmarkLink(b *testing.B) {
	for _, size := range []int{1_000, 250_000} {
		state := stateOf(longKernel(size))
		token := state.Token()
		b.Run(fmt.Sprint("encode/", size), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				state.Token()
			}
		})
		b.Run(fmt.Sprint("decode/", size), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				if _, err := Decode(token); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
