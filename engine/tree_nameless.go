package engine

import (
	"context"

	"kernmap/engine/answer/diff"
	"kernmap/engine/read/alias"
)

// WithoutNames compares the first kernel of each Group again, from layout-only text under other names. Every verdict stays.
func (t Trees) WithoutNames(ctx context.Context, whole *TreeComparison) *TreeComparison {
	nameless := &TreeComparison{Outcome: whole.Outcome, ChangedFiles: whole.ChangedFiles, Groups: []*Group{}}
	files, count := alias.New(0), 0
	var kernels []*diff.Kernel
	for _, g := range whole.Groups {
		again := &Group{Count: g.Count}
		t.Reopen(g, func(c *Comparison) {
			again.nameless = c.emptied()
			k := again.nameless.compareAgain(ctx, c.Documents, c.Kernels[0], alias.New(count))
			again.nameless.Outcome, again.nameless.Kernels, again.Kernel = k.Outcome, []*ComparedKernel{k}, k.Kernel
		})
		for _, m := range g.Members {
			name := alias.New(count).Kernel(m.Name)
			again.Members = append(again.Members, Member{Name: name, CPU: m.CPU, File: files.File(m.File), MovedFrom: files.File(m.MovedFrom)})
			count++
		}
		if g.IsFile {
			again.Name = again.Members[0].File
		}
		if g.Launcher != nil {
			again.Launcher = &LauncherPlace{Struct: files.Symbol(g.Launcher.Struct), File: files.File(g.Launcher.File)}
		}
		nameless.Groups, kernels = append(nameless.Groups, again), append(kernels, again.Kernel)
	}
	// The outcome of several kernels only counts them, but its gaps can quote their text.
	if count == 1 {
		nameless.Outcome = kernels[0].Outcome
	} else if count > 1 {
		nameless.Gaps = diff.Summarise(kernels).Gaps
	}
	return nameless
}
