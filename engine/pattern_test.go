package engine

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"kernmap/engine/diag"
)

func TestPatternAgreesWithARegularExpression(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(letters ...string) (text string) {
		for range r.IntN(7) {
			text += letters[r.IntN(len(letters))]
		}
		return text
	}
	for range 5000 {
		p, name := newPattern(random("a", "é", "*", "?")), random("a", "é", "è", "*")
		want := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(p.text) + "$").MatchString(name)
		if p.matches(name) != want {
			t.Fatalf("%q on %q: want %v", p.text, name, want)
		}
	}
}

func TestCostlyPatternIsRefused(t *testing.T) {
	long := strings.Repeat("k", 4000)
	d := &Document{Entries: []Entry{{Name: long}}, Options: Options{Kernel: "*" + long[:2000] + "x"}}
	if _, err := d.Select(); err == nil || diag.From(err).Code != diag.TooLarge {
		t.Errorf("got %.100v", err)
	}
}
