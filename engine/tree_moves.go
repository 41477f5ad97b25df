package engine

import (
	"cmp"
	"context"
	"path"
	"slices"

	"kernmap/engine/answer/diff"
	"kernmap/internal/parallel"
)

// definition identifies a kernel on one side, whichever file includes it.
type definition struct {
	side            int
	file, name, cpu string
}

func (f *finding) definition(side int) definition {
	at := f.at[side]
	return definition{side, at.file, FunctionName(at.symbol), at.cpu}
}

// withoutRepeats reports a header's kernel once, however many files include it, unless they see different changes.
func withoutRepeats(findings []*finding) []*finding {
	// A file that includes the header knows more than the header alone.
	paired, laidOut := map[definition]bool{}, map[definition]bool{}
	for _, f := range findings {
		for side, at := range f.at {
			if at.file == at.opened || f.Presence != "" {
				continue
			}
			own := f.definition(side)
			paired[own] = paired[own] || f.at[Old].file != f.at[New].file
			laidOut[own] = laidOut[own] || !f.IsUnread()
		}
	}
	type report struct {
		file, symbol, cpu, change string
	}
	seen := map[report]bool{}
	return slices.DeleteFunc(findings, func(f *finding) bool {
		at, before, after := f.latest(), f.definition(Old), f.definition(New)
		own := report{at.file, at.symbol, at.cpu, f.change()}
		switch {
		case seen[own], f.Presence != "" && (paired[before] || paired[after]):
			return true
		case at.file == at.opened && f.IsUnread() && laidOut[after]:
			return true
		}
		seen[own] = true
		return false
	})
}

// followMoves compares each kernel that one file lost with the one of its name and GPU that another gained.
// It opens the files outside the chosen paths only if a kernel is missing.
func (c *treeComparer) followMoves(ctx context.Context, findings []*finding, outside []string) []*finding {
	gone := oneSided(findings, Old)
	if len(gone) == 0 {
		return findings
	}
	come := oneSided(slices.Concat(findings, c.compareFiles(ctx, outside)), New)
	var filePairs [][2]string
	moves := map[[2]string][][2]*finding{}
	for _, move := range matchMoves(gone, come) {
		names := [2]string{move[Old].at[Old].opened, move[New].at[New].opened}
		if moves[names] == nil {
			filePairs = append(filePairs, names)
		}
		moves[names] = append(moves[names], move)
	}
	explained := map[*finding]bool{}
	for n, again := range parallel.Map(ctx, filePairs, c.compareFile) {
		bySite := map[site]*finding{}
		for _, f := range again {
			bySite[cmp.Or(f.at[Old], f.at[New])] = f
		}
		for _, move := range moves[filePairs[n]] {
			// A kernel that only the outlines have gets no finding where it is the same.
			f := cmp.Or(bySite[move[Old].at[Old]], bySite[move[New].at[New]])
			if f != nil && f.Presence != "" {
				continue
			}
			explained[move[Old]], explained[move[New]] = true, true
			if f != nil {
				findings = append(findings, f)
			}
		}
	}
	return withoutRepeats(slices.DeleteFunc(findings, func(f *finding) bool { return explained[f] }))
}

// oneSided gives the kernels that only the side has.
func oneSided(findings []*finding, side int) []*finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *finding) bool { return f.Presence == "" || f.at[1-side] != site{} })
}

// matchMoves never pairs across GPUs. Among kernels of one symbol it prefers a file that has kept its name, and Triton's same variant.
func matchMoves(gone, come []*finding) (moves [][2]*finding) {
	var gpus []string
	for _, f := range gone {
		gpus = append(gpus, f.at[Old].cpu)
	}
	slices.Sort(gpus)
	for _, gpu := range slices.Compact(gpus) {
		var findings [2][]*finding
		var entries [2][]diff.Entry
		for side, all := range [2][]*finding{gone, come} {
			for _, f := range all {
				if at := f.at[side]; at.cpu == gpu {
					findings[side] = append(findings[side], f)
					entries[side] = append(entries[side], diff.Entry{Symbol: at.symbol, File: path.Base(at.file) + at.variant})
				}
			}
		}
		for _, pair := range diff.Match(entries[Old], entries[New], FunctionName) {
			if pair[Old] >= 0 && pair[New] >= 0 {
				moves = append(moves, [2]*finding{findings[Old][pair[Old]], findings[New][pair[New]]})
			}
		}
	}
	return moves
}
