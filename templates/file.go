package templates

import (
	"context"
	"strings"

	"github.com/a-h/templ"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/audit"
	"kernmap/engine/diag"
	"kernmap/present"
	"kernmap/static"
	"kernmap/templates/plain"
)

// A file is one HTML document that needs nothing else. It has a sheet for each kernel, and shows one at a time.
const (
	// MaxFileOfOne bounds a file with one kernel, in bytes. Past maxFile, or maxSheets, no further sheet is begun.
	MaxFileOfOne = 400_000
	maxFile      = 4_000_000
	maxSheets    = 50
	// frameRoom is kept for the markup around a sheet.
	frameRoom = 4000
	// sharedListing is the room for a kernel's code in a file that has others.
	sharedListing = 16_000
	maxTitle      = 200
	maxAuditRows  = 2000
)

// file collects the sheets, which are drawn as they come.
type file struct {
	title   string
	sheets  []string
	size    int
	several bool
	// first is the sheet on show when the file opens.
	first   int
	leftOut []string
}

// listed is a line of the list of kernels. Its sheet is -1 where there was no room for one.
type listed struct {
	name, headline, summary string
	verdict                 diff.Verdict
	sheet                   int
}

func (f *file) isFull() bool { return len(f.sheets) == maxSheets || f.size > maxFile }

// add draws a sheet, if there is room, and gives its number or -1.
func (f *file) add(ctx context.Context, s sheet) int {
	if f.isFull() {
		return -1
	}
	room := MaxFileOfOne - frameRoom - len(static.Inline().Style) - len(static.Inline().Script)
	drawn := s.fitted(ctx, room)
	room -= len(drawn)
	if f.several {
		room = min(room, sharedListing)
	}
	for n, in := range s.inputs {
		if in.Kernel != nil {
			code := draw(ctx, fileListing(in, excerptOf(in, room/(len(s.inputs)-n))))
			drawn, room = drawn+code, room-len(code)
		}
	}
	f.sheets, f.size = append(f.sheets, drawn), f.size+len(drawn)
	return len(f.sheets) - 1
}

func (f *file) addKernel(ctx context.Context, d *engine.Document, i int) (listed, error) {
	k, err := d.Kernel(i)
	if err != nil {
		return listed{}, err
	}
	name := plain.Clip(engine.FunctionName(k.Name), maxTitle)
	in := &Input{Result: Result{Document: d, Index: i, Kernel: k}}
	number := f.add(ctx, sheet{[]*Input{in}, kernelSheet(name, in)})
	return listed{name: name, headline: k.Target.CPU, summary: present.Totals(diff.TotalsOf(k.Layout), nil), sheet: number}, nil
}

func (f *file) addCompared(ctx context.Context, c *engine.Comparison, k *engine.ComparedKernel, above templ.Component) int {
	if f.isFull() {
		return -1
	}
	inputs, layouts := make([]*Input, 2), c.Layouts(k)
	for side, l := range layouts {
		inputs[side] = &Input{InputState: InputState{Prefix: engine.SideName(side) + "-", Label: present.SideTitles[side]}}
		if l != nil {
			inputs[side].Result = Result{Document: c.Documents[side], Index: k.Entries[side], Kernel: &engine.Kernel{Layout: l}}
		}
	}
	alone := &engine.Comparison{Outcome: k.Outcome, Kernels: []*engine.ComparedKernel{k}, Documents: c.Documents}
	return f.add(ctx, sheet{inputs, templ.Join(above, comparedSheet(&Compare{Sides: [2]*Input(inputs), Comparison: alone, Focus: k, ReadOnly: true}))})
}

func (f *file) leaveOut(count int, what string) {
	if count > 0 {
		f.leftOut = append(f.leftOut, present.LeftOut(what))
	}
}

func (f *file) finish(ctx context.Context, head templ.Component) []byte {
	return []byte(draw(ctx, fileDocument(f, head)))
}

func draw(ctx context.Context, c templ.Component) string {
	var out strings.Builder
	_ = c.Render(ctx, &out) // it writes to memory, and fails only once nobody waits for it
	return out.String()
}

// FileOfKernels gives the file for some entries of a Document.
func FileOfKernels(ctx context.Context, d *engine.Document, chosen []int) []byte {
	var kernels []int
	for _, i := range chosen {
		if !d.Entries[i].Callable {
			kernels = append(kernels, i)
		}
	}
	f, refused := &file{several: len(kernels) > 1}, 0
	var list []listed
	for ; len(kernels) > 0 && !f.isFull(); kernels = kernels[1:] {
		line, err := f.addKernel(ctx, d, kernels[0])
		if err != nil {
			refused++
			continue
		}
		list = append(list, line)
	}
	f.leftOut = present.KernelsLeftOut(refused, len(kernels)+d.LeftOut)
	if len(list) == 1 {
		f.title = list[0].name
		return f.finish(ctx, templ.NopComponent)
	}
	f.title = diag.Count(len(list), "kernel")
	return f.finish(ctx, fileList(list, f.first))
}

// FileOfComparison gives the file for a comparison, which opens on the kernel in focus.
func FileOfComparison(ctx context.Context, c *engine.Comparison, focus *engine.ComparedKernel) []byte {
	f := &file{several: len(c.Kernels) > 1}
	f.title, _ = DescribeComparison(c)
	f.first = f.addCompared(ctx, c, focus, templ.NopComponent)
	if !f.several {
		return f.finish(ctx, templ.NopComponent)
	}
	var list []listed
	for n, k := range c.Kernels {
		line := listed{name: plain.Clip(k.Title(), maxTitle), headline: k.Headline, summary: k.Summary, verdict: k.Verdict, sheet: f.first}
		if k != focus {
			line.sheet = f.addCompared(ctx, c, k, templ.NopComponent)
		}
		if n < maxListed || k == focus {
			list = append(list, line)
		}
	}
	rest := len(c.Kernels) - len(f.sheets)
	f.leaveOut(rest, "the maps of "+present.More(rest, "kernel")+", none graver than those with a map")
	return f.finish(ctx, fileVerdict(c.Outcome, list, f.first))
}

// FileOfTrees gives the file for two folders or commits, with the first kernel of each group.
func FileOfTrees(ctx context.Context, trees engine.Trees, c *engine.TreeComparison, omit engine.Omission) []byte {
	f, outcome := &file{title: c.Headline, several: true}, c.Outcome
	groups, others := present.TreeGroups(c)
	var list []listed
	for _, g := range groups[:min(len(groups), maxListed)] {
		line := listed{name: plain.Clip(g.Title(), maxTitle), headline: g.Headline, verdict: g.Verdict, sheet: -1}
		if g.Count > 1 || g.Launcher != nil {
			line.name += " (" + present.GroupSubject(g) + ")"
		}
		if !f.isFull() {
			trees.Reopen(g, func(whole *engine.Comparison) {
				one, k := whole.Without(ctx, omit, whole.Kernels[0])
				line.summary, line.sheet = k.Summary, f.addCompared(ctx, one, k, groupMembers(g))
			})
		}
		list = append(list, line)
	}
	if omit != engine.OmitNothing { // the outcome of a lone group is its own, and can quote its text
		outcome.Gaps, outcome.Advice = nil, ""
		if len(list) == 1 {
			outcome.Summary = list[0].summary
		}
	}
	outcome.Advice += " " + others
	rest := len(groups) - len(f.sheets)
	f.leaveOut(rest, "the maps of "+present.More(rest, "group")+" of kernels, none graver than those with a map")
	return f.finish(ctx, fileVerdict(outcome, list, f.first))
}

// FileOfAudit gives the file for the first rows of an audit.
func FileOfAudit(ctx context.Context, library *audit.Library, r *audit.Result, rows int, omit engine.Omission) []byte {
	f := &file{title: present.AuditHeadline(r.Totals), several: true}
	sheets := make([]int, min(rows, maxAuditRows))
	for n := range sheets {
		sheets[n] = -1
		if f.isFull() {
			continue
		}
		// A kernel that no longer opens keeps its row, and is counted below.
		_ = library.Open(r.Rows[n].Kernel, func(d *engine.Document, i int) (err error) {
			if omit != engine.OmitNothing {
				d, err = d.Without(omit, []int{i})
				i = 0
			}
			if err != nil {
				return err
			}
			line, err := f.addKernel(ctx, d, i)
			if err == nil {
				sheets[n] = line.sheet
			}
			return err
		})
	}
	rest := len(sheets) - len(f.sheets)
	f.leaveOut(rest, "the maps of "+diag.Count(rest, "row"))
	return f.finish(ctx, fileAudit(r, sheets))
}
