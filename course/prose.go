package course

import (
	"fmt"
	"os"
	"strings"

	"kernmap/engine"
)

// Prose is text with `code`, links to the reference as in [padding](padding), and facts as in ${offset out}.
type Prose string

// Run is a piece of prose in one style.
type Run struct {
	Text string
	Code bool
	// Anchor is the place in the reference that the run links to, or "".
	Anchor string
}

// Plain cuts prose that has no facts into runs.
func (p Prose) Plain() []Run {
	var runs []Run
	for rest := string(p); rest != ""; {
		var run Run
		switch at := strings.IndexAny(rest, "`["); {
		case at < 0:
			run.Text, rest = rest, ""
		case at > 0:
			run.Text, rest = rest[:at], rest[at:]
		case rest[0] == '`':
			run.Text, rest, _ = strings.Cut(rest[1:], "`")
			run.Code = true
		default:
			run.Text, rest, _ = strings.Cut(rest[1:], "](")
			run.Anchor, rest, _ = strings.Cut(rest, ")")
		}
		runs = append(runs, run)
	}
	return runs
}

// Runs fills in the facts of a kernel. It does so last, so that a learner's names are never read as markup.
func (p Prose) Runs(k *engine.Kernel) ([]Run, error) {
	var err error
	runs := p.Plain()
	for i := range runs {
		runs[i].Text = os.Expand(runs[i].Text, func(name string) string {
			value, ok := Fact(k, name)
			if !ok {
				err = fmt.Errorf("the kernel has no %s", name)
			}
			return value
		})
	}
	return runs, err
}
