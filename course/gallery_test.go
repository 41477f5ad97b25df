package course

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
)

// claim is what a caption says: facts for each side, as "fact=value", and a comparison's verdict.
type claim struct {
	facts   []string
	verdict diff.Verdict
}

func says(facts ...string) claim { return claim{facts: facts} }

// The values are those of llc 22, clang 22 and, for the host structs, gcc on x86-64.
func claims() map[string]claim {
	return map[string]claim{
		"hidden-base":          says("explicit-end=12,hidden-base=16,padding=4"),
		"partial-group":        says("option grid=1000,value group_size_x=256,value block_count_x=3,value remainder_x=232"),
		"large-table":          says("size table=8192"),
		"hidden-preload":       says("register-of remainder_x=s10[31:16],register-of block_count_y=s7,wasted block_count_x=1"),
		"grid-dims":            says("relative grid_dims=+64,register-of grid_dims=,left dst=12"),
		"struct-stops-preload": says("option preload=16,preloaded=1"),
		"hip":                  says("size range=12,inner-padding range=3,offset bins=32"),
		"opencl":               says("size colour=16,offset colour=16,size tile=4"),
		"assembly":             says("offset group_size_x=28,explicit-end=16"),
		"code-object":          says("dwords=9"),
		"disassembly":          says("offset group_size_x=36"),
		"kernel-name":          says("offset arg2=16"),
		"runtime-log":          says("value arg2=1000"),
		"descriptor":           says("size=280"),
		"eight-byte-slots":     {[]string{"offset len=20", "offset len=24"}, diff.HostChanged},
		"wide-integer":         {[]string{"size w=24", "size w=32"}, diff.HostChanged},
		"stale-caller":         {[]string{"offset carry=", "offset carry=48"}, diff.HostChanged},
		"reorder":              {[]string{"register-of lhs_pitch=,register-of rhs_pitch=", "register-of lhs=s[6:7],register-of rhs_pitch=s[12:13]"}, diff.HostChanged},
		"more-sgprs":           {[]string{"cpu=gfx942,dwords=14", "cpu=gfx1250,dwords=30"}, diff.RegistersChanged},
		"group-size":           {[]string{"count dispatch_ptr=2,hidden-size=0", "count dispatch_ptr=,hidden-size=256"}, diff.HiddenChanged},
		"empty-kernel":         {[]string{"size=256", "size=0"}, diff.HiddenChanged},
		"assembly-slots":       {[]string{"size=64", "size=96"}, diff.HostChanged},
	}
}

func captionFact(d *engine.Document, k *engine.Kernel, name string) string {
	switch name {
	case "dwords":
		return strconv.Itoa(k.Preload.Length)
	case "option grid":
		return d.Options.Grid
	case "option preload":
		return k.Settings[slices.IndexFunc(k.Settings, func(s engine.Setting) bool { return s.Name == "preload" })].Value
	}
	value, _ := (facts{kernel: k}).find(name)
	return value
}

func TestEveryExampleShowsWhatItsCaptionSays(t *testing.T) {
	kinds := map[engine.Kind]bool{}
	for _, shelf := range Gallery {
		for _, example := range shelf.Examples {
			t.Run(example.Name, func(t *testing.T) {
				for _, d := range checkExample(t, example, claims()[example.Name]) {
					kinds[d.Kind] = true
				}
			})
		}
	}
	if len(kinds) != len(engine.Kinds) {
		t.Errorf("the gallery has only %v", kinds)
	}
}

func checkExample(t *testing.T, example Example, claim claim) []*engine.Document {
	if len(claim.facts) != len(example.Sides) {
		t.Fatal("it needs facts for each side")
	}
	var documents []*engine.Document
	for i, source := range example.Sides {
		d, k, err := source.Open()
		if err != nil {
			t.Fatal(err)
		}
		documents = append(documents, d)
		for fact := range strings.SplitSeq(claim.facts[i], ",") {
			if name, want, _ := strings.Cut(fact, "="); captionFact(d, k, name) != want {
				t.Errorf("%s is %q, want %q", name, captionFact(d, k, name), want)
			}
		}
	}
	for _, number := range regexp.MustCompile(`\b\d+\b`).FindAllString(string(example.Caption), -1) {
		if !regexp.MustCompile(`=\+?` + number + `\b`).MatchString(fmt.Sprint(claim.facts)) {
			t.Errorf("nothing tests the caption's %s", number)
		}
	}
	if len(documents) == 2 {
		comparison, err := engine.Compare(t.Context(), documents[0], documents[1])
		if err != nil || comparison.Verdict != claim.verdict {
			t.Errorf("%+v, %v; want %s", comparison, err, claim.verdict)
		}
	}
	return documents
}
