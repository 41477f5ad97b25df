package llvmir

import (
	"slices"
	"strings"

	"kernmap/engine/diag"
)

// reach says how surely control gets to a block.
type reach uint8

const (
	unreachable reach = iota
	// pastConstant is only by the edge that a branch on true or false never takes.
	pastConstant
	// pastFoldable is only by a branch whose condition llc may work out.
	pastFoldable
	reached
)

// edge is a branch, at an offset, to a block. Blocks are numbered from 0, which is the one before any label.
type edge struct{ to, at int }

func (b *bodyIndex) blockOf(at int) int {
	block, _ := slices.BinarySearch(b.labels, at)
	return block
}

// entryBlock is the one before any label, or the first with a label where no instruction comes before that.
func (r *reader) entryBlock(b *bodyIndex) int {
	if len(b.labels) > 0 && r.skipSpace(b.start) == b.labels[0] {
		return 1
	}
	return 0
}

// reachOf says how surely control gets to an offset. A body's branches are followed only once this is asked past its entry.
func (r *reader) reachOf(b *bodyIndex, at int) reach {
	block, entry := b.blockOf(at), r.entryBlock(b)
	if b.cut || block <= entry {
		return reached
	}
	if b.reach == nil {
		r.followBranches(b, entry)
	}
	return b.reach[block]
}

func (r *reader) followBranches(b *bodyIndex, entry int) {
	edges := make([][]edge, len(b.labels)+1)
	for i, label := range b.labels {
		for _, use := range r.usesOf(b, key(r.src[label:r.identifierEnd(label)])) {
			// A phi names its blocks just before a bracket.
			if r.byteAt(r.skipBlanks(r.identifierEnd(use+1))) != ']' || r.instructionAt(b, use).opcode != "phi" {
				from := b.blockOf(use)
				edges[from] = append(edges[from], edge{i + 1, use})
			}
		}
	}
	b.reach, b.folds = make([]reach, len(edges)), map[string]bool{}
	b.reach[entry] = reached
	// A block's reach only rises, so it is visited three times at most.
	for pending := []int{entry}; len(pending) > 0; pending = pending[1:] {
		from := pending[0]
		var through branch
		if len(edges[from]) > 1 {
			through = r.readBranch(b, edges[from][0].at)
		}
		for _, e := range edges[from] {
			if way := min(b.reach[from], through.reachBy(e)); way > b.reach[e.to] {
				b.reach[e.to], pending = way, append(pending, e.to)
			}
		}
	}
}

// branch is what is known of a terminator's condition. The zero branch can go any way.
type branch struct {
	isFoldable bool
	// notTaken is the offset of the label that a constant condition rules out, or 0.
	notTaken int
}

func (br branch) reachBy(e edge) reach {
	switch {
	case br.notTaken == e.at:
		return pastConstant
	case br.isFoldable:
		return pastFoldable
	}
	return reached
}

func (r *reader) readBranch(b *bodyIndex, at int) (br branch) {
	if opcode := r.instructionAt(b, at).opcode; opcode != "br" && opcode != "switch" {
		return br
	}
	_ = diag.Catch(func() {
		switch condition := r.operand(); condition.text {
		case "true":
			r.operand()
			br.notTaken = r.operand().start
		case "false":
			br.notTaken = r.operand().start
		case "undef", "poison":
			// llc keeps both ways.
		default:
			budget := maxFoldSteps
			br.isFoldable = r.mayFold(b, condition, &budget)
		}
	})
	return br
}

// maxFoldSteps bounds the instructions that are looked at behind one condition.
const maxFoldSteps = 8

// mayFold reports whether llc could find a value to be constant. An inlined function's parameters may be.
func (r *reader) mayFold(b *bodyIndex, value token, budget *int) bool {
	if value.kind != local {
		return true
	}
	// Thousands of branches can test one value, and finding its definition goes through all of its uses.
	folds, isKnown := b.folds[value.text]
	if !isKnown {
		*budget--
		folds = r.definitionMayFold(b, value, budget)
		b.folds[value.text] = folds
	}
	return folds
}

func (r *reader) definitionMayFold(b *bodyIndex, value token, budget *int) bool {
	in, isDefined := r.definitionOf(b, value)
	if !isDefined {
		return b.isInlined
	}
	usesMemory := in.opcode == "load" || in.opcode == "alloca"
	if *budget < 0 || r.hasEffect(in) || usesMemory {
		return false
	}
	locals, absorbs := r.readOperands(b, in)
	if absorbs {
		return true
	}
	return !slices.ContainsFunc(locals, func(operand token) bool { return !r.mayFold(b, operand, budget) })
}

// readOperands lists the local values that an instruction takes, and reports whether its result may not depend on them,
// as in "and %x, 0", "icmp eq %x, %x" and "select i1 true". The scanner must be where instructionAt left it.
func (r *reader) readOperands(b *bodyIndex, in instruction) (locals []token, absorbs bool) {
	const maxTokens = 32
	absorbing := absorbingConstants(in.opcode)
	end := r.instructionEnd(b, in)
	for n := 0; n < maxTokens && r.tok.start < end && r.tok.kind != metadata; n++ {
		if t := r.next(); t.kind == local {
			locals = append(locals, t)
		} else if slices.Contains(absorbing, t.text) && (in.opcode != "select" || locals == nil) {
			absorbs = true
		}
	}
	cancels := in.opcode == "sub" || in.opcode == "xor" || strings.HasPrefix(in.opcode, "icmp")
	isSameTwice := len(locals) == 2 && locals[0].text == locals[1].text
	return locals, absorbs || cancels && isSameTwice
}

func absorbingConstants(opcode string) []string {
	switch opcode {
	case "and", "mul":
		return []string{"0", "false", "zeroinitializer", "undef", "poison"}
	case "or":
		return []string{"-1", "true", "undef", "poison"}
	case "select":
		return []string{"true", "false"}
	}
	return nil
}
