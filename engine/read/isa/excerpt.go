package isa

import "slices"

// Excerpt is some of a decoded Program's instructions, as the lines of a text in which control flows between them as it did.
type Excerpt struct {
	program *Program
	// lines has the index of an instruction, or for a label, the complement of the index that it names.
	lines []int32
}

// Excerpt keeps the instructions at the given indices, which rise and include every branch that can be reached.
// It leaves out the branches that make no difference to the rest, and sets each Line, counting from firstLine.
func (p *Program) Excerpt(kept []int32, firstLine int) Excerpt {
	kept = p.withoutIdleBranches(kept)
	var targets []int32
	for _, i := range kept {
		if in := &p.Insts[i]; in.Op.HasTarget() && in.Target != NoTarget {
			targets = append(targets, in.Target)
		}
	}
	slices.Sort(targets)
	targets = slices.Compact(targets)
	lines := make([]int32, 0, len(kept)+len(targets))
	for _, i := range kept {
		for len(targets) > 0 && targets[0] <= i {
			lines, targets = append(lines, ^targets[0]), targets[1:]
		}
		p.Insts[i].Line = int32(firstLine + len(lines))
		lines = append(lines, i)
	}
	return Excerpt{p, lines}
}

// withoutIdleBranches drops the branches that pass over nothing that is kept.
func (p *Program) withoutIdleBranches(kept []int32) []int32 {
	// Going backwards, what follows a forward branch is settled already.
	start := len(kept)
	for n, i := range slices.Backward(kept) {
		in := &p.Insts[i]
		skipsNothing := in.Target > i && start < len(kept) && in.Target <= kept[start]
		isLoop := in.Op == BranchIf && in.Target <= i
		repeatsNothing := isLoop && n > 0 && in.Target > kept[n-1]
		if !in.Op.HasTarget() || !skipsNothing && !repeatsNothing {
			start--
			kept[start] = i
		}
	}
	return kept[start:]
}

// Append writes the lines, each instruction with its address in a comment.
func (e Excerpt) Append(text []byte) []byte {
	p := e.program
	for _, i := range e.lines {
		if i < 0 {
			text = append(p.appendLabel(text, ^i), ":\n"...)
			continue
		}
		text = p.AppendText(append(text, "  "...), int(i))
		text = append(appendHex(append(text, " ; "...), int64(p.Base)+int64(p.Insts[i].Address)), '\n')
	}
	return text
}
